package org.jshmem.sum;

import org.jspecify.annotations.Nullable;

/** The inner loops of one exact sum. Neither implementation rounds, so both give the same bits. */
interface SumKernel {
    int MAX_BLOCK = 1024;

    /** A block's length is a multiple of this, and so of the vectors' length. */
    int BLOCK_STEP = 8;

    /**
     * Adds a block, partly to {@code sum} and partly to what this kernel holds back.
     *
     * @param y null to add the values of x, or else the factors by which to multiply them first
     */
    void add(double[] x, int xIndex, double @Nullable [] y, int yIndex, int count, FixedPointSum sum);

    /** Adds what this kernel holds back to a total, and keeps it. */
    void addTo(FixedPointSum total);

    void clear();
}
