package org.jshmem.solvers;

/** Divides each element by a matrix's diagonal. */
final class JacobiPreconditioner implements LinearOperator<DenseVector> {
    final DenseVector diagonal;
    private final String name;
    private final OperatorRanges ranges;
    private final NamedCalls calls;

    JacobiPreconditioner(DenseVector diagonal, String matrix) {
        this.diagonal = diagonal;
        this.name = "the Jacobi preconditioner of " + matrix;
        this.ranges = new OperatorRanges(diagonal.layout, diagonal.layout);
        this.calls = new NamedCalls(diagonal.team(), name, diagonal.number);
    }

    @Override
    public void multiply(DenseVector x, DenseVector dest) {
        ranges.requireFit(this, x, dest);
        try (NamedCalls call = calls.openExchanges("Jacobi.multiply", x.number, dest.number)) {
            double[] input = ranges.inputOf(call, x);
            RangeKernels.divide(input, diagonal.values, ranges.outputFor(dest), 0, input.length);
            ranges.deliver(call, dest);
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
