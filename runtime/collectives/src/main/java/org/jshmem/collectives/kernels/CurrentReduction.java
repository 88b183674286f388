package org.jshmem.collectives.kernels;

import java.lang.foreign.MemorySegment;
import org.jshmem.collectives.ElementType;
import org.jshmem.collectives.ReduceOperator;
import org.jshmem.mca.jvm.VectorApi;
import org.jspecify.annotations.Nullable;

/** The element type and operator of a group's current collective. */
public final class CurrentReduction {
    static {
        VectorApi.module()
                .ifPresent(vector -> CurrentReduction.class.getModule().addReads(vector));
    }

    /**
     * The vector path is very slow until it is compiled, which costs about what it saves on this much data. So only a
     * group that has summed so much changes over, and a short job never pays.
     */
    private static final long PLAIN_BYTES = 2L << 30;

    private final @Nullable SegmentSum[] vectorSums = new SegmentSum[ElementType.values().length];
    private final long[] bytesSummed = new long[ElementType.values().length];
    private final long plainBytes;
    private final @Nullable Accumulator[] accumulators = new Accumulator[ElementType.values().length];
    private ElementType type = ElementType.BYTE;
    private ReduceOperator op = ReduceOperator.SUM;

    public CurrentReduction() {
        this(PLAIN_BYTES);
    }

    CurrentReduction(long plainBytes) {
        this.plainBytes = plainBytes;
    }

    public void select(ElementType type, ReduceOperator op) {
        // Storing a reference costs a write barrier, and most calls repeat the last.
        if (this.type != type || this.op != op) {
            this.type = type;
            this.op = op;
        }
    }

    public int width() {
        return type.bytes();
    }

    public ReduceOperator op() {
        return op;
    }

    public Accumulator accumulator() {
        Accumulator accumulator = accumulators[type.ordinal()];
        if (accumulator == null) {
            accumulator = Accumulator.of(type);
            accumulators[type.ordinal()] = accumulator;
        }
        return accumulator;
    }

    /** The vector kernel for a reduction of so many bytes, or null if the {@link #accumulator} is to do it. */
    public @Nullable SegmentSum vectorSum(long bytes) {
        if (!VectorApi.IN_USE || op != ReduceOperator.SUM || bytes < SegmentSum.PIECE_BYTES) {
            return null;
        }
        bytesSummed[type.ordinal()] += bytes;
        if (vectorSums[type.ordinal()] == null && bytesSummed[type.ordinal()] > plainBytes) {
            vectorSums[type.ordinal()] = SegmentSum.of(type);
        }
        return vectorSums[type.ordinal()];
    }

    /** Sets {@code into} to {@code a op b}. It may be either of them. */
    public void combine(MemorySegment heap, long into, long a, long b, long bytes, boolean unifyNans) {
        SegmentSum sum = unifyNans ? null : vectorSum(bytes);
        long done = 0;
        for (; sum != null && bytes - done >= SegmentSum.PIECE_BYTES; done += SegmentSum.PIECE_BYTES) {
            sum.add(heap, into + done, heap, a + done, heap, b + done);
        }
        Accumulator accumulator = accumulator();
        for (; done < bytes; done += Accumulator.LONG_BLOCK_BYTES) {
            accumulator.load(heap, a + done, (int) Math.min(Accumulator.LONG_BLOCK_BYTES, bytes - done));
            accumulator.fold(op, heap, b + done);
            if (unifyNans) {
                accumulator.unifyNans();
            }
            accumulator.store(heap, into + done);
        }
    }

    public void fillIdentity(MemorySegment heap, long into, long bytes) {
        Accumulator accumulator = accumulator();
        for (long done = 0; done < bytes; done += Accumulator.BLOCK_BYTES) {
            accumulator.loadIdentity(op, Accumulator.block(done, bytes));
            accumulator.store(heap, into + done);
        }
    }
}
