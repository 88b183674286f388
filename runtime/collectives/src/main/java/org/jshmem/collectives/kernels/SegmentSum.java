package org.jshmem.collectives.kernels;

import java.lang.foreign.MemorySegment;
import org.jshmem.collectives.ElementType;

/** Adds elements where they lie, on the Vector API. It gives the bits of an {@link Accumulator}, without its copies. */
public interface SegmentSum {
    /** What one call adds: few enough that its result is still in the L1 cache for the next use. */
    int PIECE_BYTES = 8192;

    static SegmentSum of(ElementType type) {
        return switch (type) {
            case BYTE -> new ByteSegmentSum();
            case SHORT -> new ShortSegmentSum();
            case INT -> new IntSegmentSum();
            case LONG -> new LongSegmentSum();
            case FLOAT -> new FloatSegmentSum();
            case DOUBLE -> new DoubleSegmentSum();
        };
    }

    /** Sets a piece of {@code into} to {@code a + b}. It may be either of them. */
    void add(MemorySegment into, long at, MemorySegment a, long aAt, MemorySegment b, long bAt);
}
