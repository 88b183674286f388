package org.jshmem.solvers;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The ranges in which an operator takes and gives its vectors, and the moves that let it serve vectors with others. */
final class OperatorRanges {
    final VectorLayout input;
    final VectorLayout output;

    /** The input's scratch array cannot serve, since a square operator has one layout for both. */
    private double @Nullable [] movedOutput;

    OperatorRanges(VectorLayout input, VectorLayout output) {
        this.input = input;
        this.output = output;
    }

    void requireFit(Object operator, DenseVector x, DenseVector dest) {
        Objects.requireNonNull(x, "x").requireFit("x", input, operator);
        Objects.requireNonNull(dest, "dest").requireFit("dest", output, operator);
        if (x == dest) {
            throw new IllegalArgumentException(
                    "x and dest are the same vector, but multiply needs two. Make another with like().");
        }
    }

    double[] inputOf(NamedCalls call, DenseVector x) {
        if (input.hasRangesOf(x.layout)) {
            return x.values;
        }
        input.moveFrom(x.layout).run(call, x.values, input.scratch());
        return input.scratch();
    }

    /** Where to compute a product that {@link #deliver} then puts into dest. */
    double[] outputFor(DenseVector dest) {
        if (output.hasRangesOf(dest.layout)) {
            return dest.values;
        }
        if (movedOutput == null) {
            movedOutput = new double[output.size()];
        }
        return movedOutput;
    }

    void deliver(NamedCalls call, DenseVector dest) {
        if (!output.hasRangesOf(dest.layout)) {
            dest.layout.moveFrom(output).run(call, outputFor(dest), dest.values);
        }
    }
}
