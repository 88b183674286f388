package org.jshmem.collectives.kernels;

import java.lang.foreign.MemorySegment;
import org.jshmem.collectives.ElementType;
import org.jshmem.collectives.ReduceOperator;
import org.jspecify.annotations.Nullable;

/** The element type and operator of a group's current collective. */
public final class CurrentReduction {
    private final @Nullable Accumulator[] accumulators = new Accumulator[ElementType.values().length];
    private ElementType type = ElementType.BYTE;
    private ReduceOperator op = ReduceOperator.SUM;

    public CurrentReduction() {}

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

    /** Sets {@code into} to {@code a op b}. It may be either of them. */
    public void combine(MemorySegment heap, long into, long a, long b, long bytes, boolean unifyNans) {
        Accumulator accumulator = accumulator();
        for (long done = 0; done < bytes; done += Accumulator.BLOCK_BYTES) {
            accumulator.load(heap, a + done, Accumulator.block(done, bytes));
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
