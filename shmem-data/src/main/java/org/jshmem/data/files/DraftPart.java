package org.jshmem.data.files;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** The bytes that one PE writes to a {@link TeamOutputFile}. It remembers enough to check later that they are there. */
public final class DraftPart {
    private final Path path;
    private final CRC32C checksum = new CRC32C();
    private @Nullable UninterruptibleFile file;

    /** The start and the end of each run, in the order of writing. */
    private long[] runs = new long[2];

    private int used;
    private long witness;

    DraftPart(Path path) {
        this.path = path;
    }

    /** Writes the rest of the buffer. No byte of the file may be written twice. */
    public void write(ByteBuffer bytes, long position) throws IOException {
        if (file == null) {
            // For a file that is open for reading too, NFS reads whole pages and writes them back over others' bytes.
            file = new UninterruptibleFile(path, StandardOpenOption.WRITE);
        }
        int first = bytes.position();
        checksum.update(bytes);
        noteRun(position, position + bytes.limit() - first);
        for (int i = bytes.limit() - 1; i >= first; i--) {
            if (bytes.get(i) != 0) {
                witness = (position + i - first) << Byte.SIZE | Byte.toUnsignedInt(bytes.get(i));
                break;
            }
        }
        file.write(bytes.position(first), position);
    }

    /** Forces what has been written to the disk, and closes the file. A later write opens it again. */
    void flush() throws IOException {
        try (UninterruptibleFile open = file) {
            file = null;
            if (open != null) {
                open.force();
            }
        }
    }

    /** Closes the file after a failure. */
    void abandon() throws IOException {
        if (file != null) {
            file.close();
        }
    }

    boolean isWholeIn(UninterruptibleFile draft) throws IOException {
        CRC32C found = new CRC32C();
        ByteBuffer buffer = ByteBuffer.allocate(UninterruptibleFile.BUFFER_BYTES);
        for (int i = 0; i < used; i += 2) {
            draft.readInto(found, runs[i], runs[i + 1], buffer);
        }
        return found.getValue() == checksum.getValue();
    }

    /** The position and value of the last byte written that is not zero, or 0. A draft that lacks this part lacks it. */
    long witness() {
        return witness;
    }

    static boolean holdsWitness(UninterruptibleFile draft, long witness) throws IOException {
        ByteBuffer found = ByteBuffer.allocate(1);
        if (witness != 0) {
            draft.read(found, witness >>> Byte.SIZE);
        }
        return found.get(0) == (byte) witness;
    }

    private void noteRun(long start, long end) {
        if (used == 0 || runs[used - 1] != start) {
            runs = used == runs.length ? Arrays.copyOf(runs, 2 * used) : runs;
            runs[used] = start;
            used += 2;
        }
        runs[used - 1] = end;
    }
}
