package org.jshmem.data;

/** One pass over some rows, for up to {@link #MAX_TERMS} of a stencil's terms. Both implementations give the same bits. */
interface StencilKernel {
    /** As many as leave room in the registers, and in the JIT's budget for inlining. */
    int MAX_TERMS = 9;

    /**
     * Sums the weights' products with the points around each of the source's, into dest.
     *
     * @param from the first column to do
     * @return the first column that is left to do: the vector kernel stops after the last whole vector
     */
    int apply(double[] weights, RowBand source, double[] partial, RowBand dest, int from);
}
