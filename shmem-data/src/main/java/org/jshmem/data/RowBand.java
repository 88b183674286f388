package org.jshmem.data;

/**
 * Some rows of one plane of a tile: what a kernel takes in one call. The loops above a kernel then turn so seldom that
 * the JIT spends no time on them. A grid has one, which it moves along, so that a step allocates nothing.
 */
final class RowBand {
    final double[] values;
    final int planeStride;
    final int rowStride;
    int first;
    int rows;
    int length;

    /** An index of {@code values} that probably starts a cache line. */
    int onLine;

    RowBand(double[] values, int planeStride, int rowStride) {
        this.values = values;
        this.planeStride = planeStride;
        this.rowStride = rowStride;
    }

    RowBand set(int first, int rows, int length) {
        this.first = first;
        this.rows = rows;
        this.length = length;
        return this;
    }

    int start(int row) {
        return first + row * rowStride;
    }
}
