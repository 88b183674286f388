package org.jshmem.checkpoint;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.zip.CRC32C;

/**
 * One PE's file of a save. Numbers are little-endian, and arrays come in the manifest's order.
 *
 * <pre>
 * 0          8         12   16     24
 * | JSHMEMCK | version | PE | save | elements | their CRC-32C | elements | their CRC-32C | ...
 * </pre>
 *
 * @param memory this PE's elements, by array name
 */
public record PeDataFile(Path file, Manifest manifest, int pe, Map<String, MemorySegment> memory) {
    private static final int HEADER_BYTES = 24;
    private static final int CHUNK_BYTES = 256 << 10;

    /** Creates the file, and returns once it is on the disk. */
    public void write() throws IOException {
        try (FileChannel out = FileChannel.open(file, CREATE_NEW, WRITE);
                Arena arena = Arena.ofConfined()) {
            ChunkedFileWriter spool = new ChunkedFileWriter(out, arena);
            spool.append(header());
            for (SavedArrayShape shape : manifest.arrays()) {
                CRC32C crc = spool.append(elements(shape), element(shape));
                spool.append(trailer(crc));
            }
            spool.finish();
        }
    }

    /** Reads and checks the whole file, and changes no array. */
    public void verify() throws IOException {
        read(false);
    }

    /** Reads the file into the arrays. */
    public void load() throws IOException {
        read(true);
    }

    private void read(boolean intoArrays) throws IOException {
        try (FileChannel in = FileChannel.open(file);
                Arena arena = Arena.ofConfined()) {
            if (in.size() != size()) {
                throw DamagedFile.of(file, "it has " + in.size() + " bytes, not " + size());
            }
            if (!comesNext(in, header())) {
                throw DamagedFile.of(file, "its header is not that of PE " + pe + "'s part of this save");
            }
            MemorySegment buffer = arena.allocate(CHUNK_BYTES);
            for (SavedArrayShape shape : manifest.arrays()) {
                ValueLayout element = element(shape);
                CRC32C crc = new CRC32C();
                for (long at = 0; at < shape.bytes(); at += CHUNK_BYTES) {
                    MemorySegment chunk = buffer.asSlice(0, Math.min(CHUNK_BYTES, shape.bytes() - at));
                    readFully(in, chunk.asByteBuffer());
                    crc.update(chunk.asByteBuffer());
                    if (intoArrays) {
                        long count = chunk.byteSize() / element.byteSize();
                        MemorySegment.copy(
                                chunk, element.withOrder(LITTLE_ENDIAN), 0, elements(shape), element, at, count);
                    }
                }
                if (!comesNext(in, trailer(crc))) {
                    throw DamagedFile.of(file, "the checksum of array '" + shape.name() + "' is wrong");
                }
            }
        }
    }

    private long size() {
        return HEADER_BYTES
                + manifest.arrays().stream()
                        .mapToLong(shape -> shape.bytes() + Integer.BYTES)
                        .sum();
    }

    private ByteBuffer header() {
        return ByteBuffer.allocate(HEADER_BYTES)
                .order(LITTLE_ENDIAN)
                .put("JSHMEMCK".getBytes(US_ASCII))
                .putInt(Manifest.VERSION)
                .putInt(pe)
                .putLong(manifest.save())
                .flip();
    }

    private static ByteBuffer trailer(CRC32C crc) {
        return ByteBuffer.allocate(Integer.BYTES).order(LITTLE_ENDIAN).putInt(0, (int) crc.getValue());
    }

    private MemorySegment elements(SavedArrayShape shape) {
        return Objects.requireNonNull(memory.get(shape.name()));
    }

    private static ValueLayout element(SavedArrayShape shape) {
        return switch (shape.type()) {
            case BYTE -> ValueLayout.JAVA_BYTE;
            case SHORT -> ValueLayout.JAVA_SHORT_UNALIGNED;
            case INT, FLOAT -> ValueLayout.JAVA_INT_UNALIGNED;
            case LONG, DOUBLE -> ValueLayout.JAVA_LONG_UNALIGNED;
        };
    }

    private static boolean comesNext(FileChannel in, ByteBuffer expected) throws IOException {
        ByteBuffer found = ByteBuffer.allocate(expected.remaining());
        readFully(in, found);
        return found.flip().equals(expected);
    }

    private static void readFully(FileChannel in, ByteBuffer into) throws IOException {
        while (into.hasRemaining()) {
            if (in.read(into) < 0) {
                throw new EOFException("the file was cut short while it was read");
            }
        }
    }
}
