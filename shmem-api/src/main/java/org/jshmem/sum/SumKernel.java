package org.jshmem.sum;

/** The inner loops of one exact sum. Neither implementation rounds, so both give the same bits. */
interface SumKernel {
    int MAX_BLOCK = 1024;

    /** A block's length is a multiple of this, and so of every vector's length. */
    int BLOCK_STEP = 32;

    /** Adds a block, partly to {@code sum} and partly to what this kernel holds back. */
    void add(double[] values, int from, int to, FixedPointSum sum);

    /** Sets the first {@code count} products. */
    void multiply(double[] x, int xIndex, double[] y, int yIndex, double[] products, int count);

    /** Adds what this kernel holds back to a total, and keeps it. */
    void addTo(FixedPointSum total);

    void clear();
}
