package org.jshmem.checkpoint;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Quietly;
import org.jshmem.mca.files.SharedFolders;
import org.jshmem.values.ValueWriter;
import org.jspecify.annotations.Nullable;

/** One PE's view of the files of a save whose manifest fits the job's entries. It keeps one file open at a time. */
final class SaveReader implements AutoCloseable {
    private static final int BUFFER_BYTES = 256 << 10;

    private final CheckpointFolder folder;
    private final Manifest manifest;
    private final int rank;
    private final int jobPes;

    /** In the manifest's order. */
    private final List<CheckpointEntry> entries;

    /** Where each entry's numbers start and end on a PE's line. */
    private final Map<CheckpointEntry, int[]> numberRanges = new HashMap<>();

    /** For each file that has been opened and checked, where each entry's section starts. */
    private final Map<Integer, Map<CheckpointEntry, Long>> sectionStarts = new HashMap<>();

    private final Arena arena = Arena.ofConfined();
    private final MemorySegment buffer = arena.allocate(BUFFER_BYTES, Long.BYTES);
    private @Nullable FileChannel channel;
    private int openPe = -1;

    /** An entry's part of the open file. What it returns is valid until the next read, and offsets are its own. */
    final class FileSection {
        private final CheckpointEntry entry;
        private final long start;

        private FileSection(CheckpointEntry entry) {
            this.entry = entry;
            this.start = Objects.requireNonNull(
                    Objects.requireNonNull(sectionStarts.get(openPe)).get(entry));
        }

        /** At most 256 KiB, unchecked. */
        MemorySegment read(long offset, long bytes) throws IOException {
            return readAt(start + offset, bytes);
        }

        /** Less than 256 KiB, which their checksum follows. */
        MemorySegment readChecked(long offset, long bytes) throws IOException {
            MemorySegment both = read(offset, bytes + PeFileLayout.CHECKSUM_BYTES);
            CRC32C crc = new CRC32C();
            crc.update(both.asSlice(0, bytes).asByteBuffer());
            requireChecksum(both.asSlice(bytes), crc);
            return both.asSlice(0, bytes);
        }

        /** Any number of bytes, which their checksum follows, in a new array. */
        byte[] readCheckedBytes(long offset, long bytes) throws IOException {
            if (bytes < 0
                    || bytes > ValueWriter.MAX_BYTES
                    || offset + bytes > entry.sectionBytes(openPe, numbers(entry, openPe))) {
                throw DamagedFile.of(
                        openFile(), "a block of " + entry.describe().title() + " lies outside it");
            }
            byte[] all = new byte[(int) bytes];
            for (int at = 0; at < all.length; at += BUFFER_BYTES) {
                int length = Math.min(BUFFER_BYTES, all.length - at);
                MemorySegment.copy(read(offset + at, length), JAVA_BYTE, 0, all, at, length);
            }
            CRC32C crc = new CRC32C();
            crc.update(all);
            requireChecksum(read(offset + bytes, PeFileLayout.CHECKSUM_BYTES), crc);
            return all;
        }

        void requireChecksum(MemorySegment stored, CRC32C computed) {
            if (stored.get(PeFileLayout.INT, 0) != (int) computed.getValue()) {
                throw DamagedFile.of(
                        openFile(), "the checksum of " + entry.describe().title() + " is wrong");
            }
        }
    }

    SaveReader(CheckpointFolder folder, Manifest manifest, List<CheckpointEntry> added, int rank, int jobPes) {
        this.folder = folder;
        this.manifest = manifest;
        this.rank = rank;
        this.jobPes = jobPes;
        Map<String, CheckpointEntry> byName = added.stream()
                .collect(Collectors.toMap(entry -> entry.describe().name(), entry -> entry));
        this.entries = new ArrayList<>();
        int at = 0;
        for (SavedEntry saved : manifest.entries()) {
            entries.add(Objects.requireNonNull(byName.get(saved.name())));
            numberRanges.put(entries.getLast(), new int[] {at, at + saved.partNumbers()});
            at += saved.partNumbers();
        }
    }

    int rank() {
        return rank;
    }

    int jobPes() {
        return jobPes;
    }

    int savingPes() {
        return manifest.pes();
    }

    /** What the manifest says about an entry's section in one PE's file. */
    long[] numbers(CheckpointEntry entry, int pe) {
        int[] range = Objects.requireNonNull(numberRanges.get(entry));
        return range[0] == range[1]
                ? new long[0]
                : Arrays.copyOfRange(manifest.parts().get(pe), range[0], range[1]);
    }

    /** It is valid until another PE's section is asked for. */
    FileSection section(CheckpointEntry entry, int pe) throws IOException {
        open(pe);
        return new FileSection(entry);
    }

    /** Together the PEs check every file, whether or not any of them needs its data. */
    void verify() throws IOException {
        SharedFolders.refresh(folder.subfolder(manifest.save()));
        for (int pe = rank; pe < manifest.pes(); pe += jobPes) {
            open(pe);
        }
        for (CheckpointEntry entry : entries) {
            entry.verify(this);
        }
    }

    @Override
    public void close() {
        closeFile();
        arena.close();
    }

    private void open(int pe) throws IOException {
        if (pe == openPe) {
            return;
        }
        closeFile();
        openPe = pe;
        try {
            channel = FileChannel.open(openFile());
        } catch (NoSuchFileException _) {
            throw Fault.badInput(openFile() + " is missing. "
                    + (rank == 0 || Files.isDirectory(folder.subfolder(manifest.save()))
                            ? "Put back a copy of it, or remove the folder to start afresh."
                            : CheckpointFolder.MUST_BE_SHARED));
        }
        if (!sectionStarts.containsKey(pe)) {
            sectionStarts.put(pe, checkLayout(channel, pe));
        }
    }

    private Map<CheckpointEntry, Long> checkLayout(FileChannel file, int pe) throws IOException {
        Map<CheckpointEntry, Long> starts = new HashMap<>();
        long size = PeFileLayout.HEADER_BYTES;
        for (CheckpointEntry entry : entries) {
            starts.put(entry, size);
            size += entry.sectionBytes(pe, numbers(entry, pe));
        }
        if (file.size() != size) {
            throw DamagedFile.of(openFile(), "it has " + file.size() + " bytes, not " + size);
        }
        if (readAt(0, PeFileLayout.HEADER_BYTES).mismatch(PeFileLayout.header(manifest.version(), pe, manifest.save()))
                >= 0) {
            throw DamagedFile.of(openFile(), "its header is not that of PE " + pe + "'s part of this save");
        }
        return starts;
    }

    private MemorySegment readAt(long position, long bytes) throws IOException {
        MemorySegment read = buffer.asSlice(0, bytes);
        for (ByteBuffer into = read.asByteBuffer(); into.hasRemaining(); ) {
            if (Objects.requireNonNull(channel).read(into, position + into.position()) < 0) {
                throw new EOFException(openFile() + " was cut short while it was read");
            }
        }
        return read;
    }

    private Path openFile() {
        return folder.part(manifest.save(), openPe);
    }

    private void closeFile() {
        if (channel != null) {
            Quietly.close(channel);
        }
    }
}
