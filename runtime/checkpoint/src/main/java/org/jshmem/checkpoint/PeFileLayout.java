package org.jshmem.checkpoint;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import org.jshmem.collectives.ElementType;

/**
 * One PE's file of a save. Numbers are little-endian, and each {@link CheckpointEntry} lays out its own section.
 *
 * <pre>
 * 0          8         12   16     24
 * | JSHMEMCK | version | PE | save | a section for each entry, in the manifest's order ...
 * </pre>
 */
final class PeFileLayout {
    static final int HEADER_BYTES = 24;
    static final int CHECKSUM_BYTES = Integer.BYTES;
    static final ValueLayout.OfInt INT = ValueLayout.JAVA_INT_UNALIGNED.withOrder(LITTLE_ENDIAN);

    private PeFileLayout() {}

    static MemorySegment header(int version, int pe, long save) {
        return MemorySegment.ofArray(ByteBuffer.allocate(HEADER_BYTES)
                .order(LITTLE_ENDIAN)
                .put("JSHMEMCK".getBytes(US_ASCII))
                .putInt(version)
                .putInt(pe)
                .putLong(save)
                .array());
    }

    /** Copies all of a segment between the file's byte order and the machine's, either way, and perhaps in place. */
    static void copyElements(MemorySegment from, MemorySegment to, ElementType type) {
        ValueLayout element =
                switch (type) {
                    case BYTE -> ValueLayout.JAVA_BYTE;
                    case SHORT -> ValueLayout.JAVA_SHORT_UNALIGNED;
                    case INT, FLOAT -> ValueLayout.JAVA_INT_UNALIGNED;
                    case LONG, DOUBLE -> ValueLayout.JAVA_LONG_UNALIGNED;
                };
        MemorySegment.copy(from, element, 0, to, element.withOrder(LITTLE_ENDIAN), 0, from.byteSize() / type.bytes());
    }
}
