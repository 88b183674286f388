package org.jshmem.checkpoint;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.zip.CRC32C;
import org.jshmem.collectives.ElementType;

/**
 * Fills a new file in whole, aligned chunks, which Linux caches in large pages: those are quicker to write, to sync and
 * to delete. The chunk fits the processor's cache, and the checksum is taken from it, so of the very bytes written.
 */
final class ChunkedFileWriter {
    private static final int CHUNK_BYTES = 256 << 10;

    /** Holds the end of an element that straddles two chunks. */
    private static final int SPILL_BYTES = Long.BYTES;

    private final FileChannel file;
    private final BackgroundSync writeback;
    private final MemorySegment buffer;
    private final MemorySegment scratch;
    private long filled;

    ChunkedFileWriter(FileChannel file, Arena arena) {
        this.file = file;
        this.writeback = new BackgroundSync(() -> file.force(true));
        this.buffer = arena.allocate(CHUNK_BYTES + SPILL_BYTES);
        this.scratch = arena.allocate(CHUNK_BYTES, Long.BYTES);
    }

    void append(MemorySegment bytes) throws IOException {
        var _ = append(bytes, ElementType.BYTE);
    }

    /** Appends elements and then their checksum. */
    void appendChecked(MemorySegment elements, ElementType type) throws IOException {
        int[] checksum = {(int) append(elements, type).getValue()};
        var _ = append(MemorySegment.ofArray(checksum), ElementType.INT);
    }

    /** Aligned memory in which to gather elements. It is the same each time. */
    MemorySegment scratch(int bytes) {
        return scratch.asSlice(0, bytes);
    }

    /** Appends elements in little-endian order, and returns their checksum. */
    private CRC32C append(MemorySegment elements, ElementType type) throws IOException {
        CRC32C crc = new CRC32C();
        long width = type.bytes();
        for (long at = 0; at < elements.byteSize(); ) {
            long count = Math.min(Math.ceilDiv(CHUNK_BYTES - filled, width), (elements.byteSize() - at) / width);
            MemorySegment piece = buffer.asSlice(filled, count * width);
            PeFileLayout.copyElements(elements.asSlice(at, count * width), piece, type);
            crc.update(piece.asByteBuffer());
            at += piece.byteSize();
            filled += piece.byteSize();
            if (filled >= CHUNK_BYTES) {
                write(CHUNK_BYTES);
                writeback.wrote(CHUNK_BYTES);
            }
        }
        return crc;
    }

    /** Returns once everything is on the disk. */
    void finish() throws IOException {
        write(filled);
        writeback.finish();
    }

    private void write(long bytes) throws IOException {
        ByteBuffer from = buffer.asSlice(0, bytes).asByteBuffer();
        while (from.hasRemaining()) {
            file.write(from);
        }
        filled -= bytes;
        MemorySegment.copy(buffer, bytes, buffer, 0, filled);
    }
}
