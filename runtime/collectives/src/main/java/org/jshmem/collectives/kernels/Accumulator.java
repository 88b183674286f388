package org.jshmem.collectives.kernels;

import java.lang.foreign.MemorySegment;
import org.jshmem.collectives.ElementType;
import org.jshmem.collectives.ReduceOperator;

/**
 * One block of a reduction, held in a Java array. The JIT does not vectorise a loop over segments that might overlap,
 * nor one that has seen several kinds of segment. It does a loop over arrays, and the copies stay in the L1 cache.
 */
public interface Accumulator {
    int BLOCK_BYTES = 4096;

    /**
     * For a reduction of just two buffers. Until the JIT has optimised them, the calls that copy a block cost more than
     * 4 KiB of copying, so fewer and longer blocks make a program's first reductions faster.
     */
    int LONG_BLOCK_BYTES = 32 << 10;

    static Accumulator of(ElementType type) {
        return switch (type) {
            case BYTE -> new ByteAccumulator();
            case SHORT -> new ShortAccumulator();
            case INT -> new IntAccumulator();
            case LONG -> new LongAccumulator();
            case FLOAT -> new FloatAccumulator();
            case DOUBLE -> new DoubleAccumulator();
        };
    }

    /** The length of the block that starts {@code done} bytes into a buffer. */
    static int block(long done, long bytes) {
        return (int) Math.min(BLOCK_BYTES, bytes - done);
    }

    /** Starts a block of at most {@link #LONG_BLOCK_BYTES}. */
    void load(MemorySegment from, long at, int bytes);

    /** Starts a block with the value that the operator leaves others unchanged by. */
    void loadIdentity(ReduceOperator op, int bytes);

    /** Combines as many elements as the block has into it. */
    void fold(ReduceOperator op, MemorySegment from, long at);

    /** Gives all NaNs the same bits. Which NaN a sum of two yields depends on their order, and on the JIT. */
    default void unifyNans() {}

    void store(MemorySegment to, long at);
}
