package org.jshmem.loops;

import org.jspecify.annotations.Nullable;

/**
 * How compiled code reaches the grids that a body names, in one run of a loop. The point in plane p, row r and column c
 * lies at {@code origin + p * planeStride + r * rowStride + c} in its grid's array. A grid of two dimensions is plane 0.
 */
public interface GridAccess {
    /**
     * How many spare elements every array must have before its first point and after its last, halo included. Vectors
     * reach past the ends of a row, and write back what they found there.
     */
    int SLACK = 32;

    /** The grid's {@code double[]} or {@code float[]}, or null if the loop may not use it. The rest assume that it may. */
    @Nullable
    Object array(@Nullable Object grid);

    int origin(Object grid);

    int planeStride(Object grid);

    int rowStride(Object grid);

    /** An index that probably starts a cache line. It may affect only speed. */
    int indexOnCacheLine(Object grid);

    int halo(Object grid);

    /** Whether a body surely breaks no rule by reading at this offset. */
    boolean mayRead(Object grid, int planes, int rows, int columns);

    /** Whether a body surely breaks no rule by setting the grid. */
    boolean maySet(Object grid);
}
