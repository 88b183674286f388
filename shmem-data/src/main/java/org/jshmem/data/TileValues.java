package org.jshmem.data;

import java.lang.foreign.MemorySegment;
import org.jshmem.ExactSum;

/**
 * One PE's array of one grid, and all arithmetic on it. It checks nothing, and knows nothing of other PEs. An argument
 * of this class has the same element type, and may have another halo.
 */
abstract sealed class TileValues permits DoubleTileValues, FloatTileValues {
    final TileLayout layout;

    TileValues(TileLayout layout) {
        this.layout = layout;
    }

    /** The {@code double[]} or {@code float[]}. A swap replaces it. */
    abstract Object array();

    /** An index of the array that probably starts a cache line. It may affect only speed. */
    abstract int indexOnCacheLine();

    abstract double get(int index);

    abstract void set(int index, double value);

    abstract void setRow(int index, double[] values);

    abstract void copyTo(int index, MemorySegment dest);

    abstract void copyFrom(int index, MemorySegment source);

    /** Takes the source, the destination and the length of each run. */
    abstract void copyRuns(int[] runs);

    /** Takes the start and the length of each run. */
    abstract void negateRuns(int[] runs);

    /** Swaps the arrays, and then their halos back, if need be without what lies between rows. The other has the same halo width. */
    abstract void swapTiles(TileValues other, boolean withRowEnds);

    /** Swaps the arrays with their halos. */
    abstract void swapArrays(TileValues other);

    /** Lets the collector have the array. */
    abstract void release();

    abstract void copyFrom(TileValues x);

    abstract void addScalar(double a);

    abstract void scale(double a);

    abstract void axpby(double a, TileValues x, double b);

    abstract void sum(ExactSum sum);

    abstract void dot(TileValues x, ExactSum sum);

    abstract double min();

    abstract double max();

    abstract void restrictTo(Stencil stencil, TileValues coarse);

    abstract void prolongAddTo(Stencil stencil, TileValues fine);
}
