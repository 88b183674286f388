package org.jshmem.data;

/** One pass over some rows, for up to {@link #MAX_TERMS} of a stencil's terms. Both implementations give the same bits. */
interface StencilKernel {
    /** As many as leave room in the registers, and in the JIT's budget for inlining. */
    int MAX_TERMS = 9;

    /** The vector kernel needs rows of two of the widest vectors. */
    int MIN_VECTOR_ROW = 16;

    /** Sums the weights' products with the points around each of the source's, into dest. */
    void apply(double[] weights, RowBand source, double[] partial, RowBand dest);
}
