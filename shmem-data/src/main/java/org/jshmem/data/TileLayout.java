package org.jshmem.data;

import static org.jshmem.data.GridTiling.AXES;

import java.util.Arrays;
import java.util.Objects;

/**
 * Where one PE's tile and halo lie in a {@code double[]}. Coordinates are global, on {@link GridTiling}'s three axes.
 *
 * <pre>
 * | lead | halo | row | halo | padding | halo | row | halo | padding | ...
 * </pre>
 *
 * Long rows are padded to whole cache lines, and the lead puts each row of the tile at the start of one if the array
 * object is at the start of one, as G1's large arrays are. Under other collectors the stencil's kernel makes up for it.
 */
final class TileLayout {
    private static final int LINE = 8;
    private static final int ARRAY_HEADER = 2;
    private static final int LONG_ROW = 64;

    /** Rows that are a multiple of 4 KiB apart would compete for the same few places in the cache. */
    private static final int CACHE_WAY = 512;

    private static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

    final GridTiling tiling;
    final int pe;
    private final int[] start = new int[AXES];
    private final int[] end = new int[AXES];
    private final int[] halo = new int[AXES];
    private final int[] stride = {0, 0, 1};
    private final boolean[] periodic = new boolean[AXES];
    private final int origin;
    private final int length;

    TileLayout(GridTiling tiling, int pe, int haloWidth, boolean[] periodicDimensions) {
        this.tiling = tiling;
        this.pe = pe;
        for (int dimension = 0; dimension < tiling.dimensions(); dimension++) {
            halo[tiling.axis(dimension)] = haloWidth;
            periodic[tiling.axis(dimension)] = periodicDimensions[dimension];
        }
        requireFit(haloWidth);
        for (int axis = 0; axis < AXES; axis++) {
            start[axis] = tiling.start(pe, axis);
            end[axis] = tiling.end(pe, axis);
        }
        stride[1] = (int) padded(outerLength(2));
        stride[0] = stride[1] * outerLength(1);
        int lead = Math.floorMod(-ARRAY_HEADER - haloWidth, LINE);
        length = lead + stride[0] * outerLength(0);
        // This may overflow, and then so does index(), back into range.
        origin = lead - outerStart(0) * stride[0] - outerStart(1) * stride[1] - outerStart(2);
    }

    int arrayLength() {
        return length;
    }

    int start(int axis) {
        return start[axis];
    }

    int end(int axis) {
        return end[axis];
    }

    int length(int axis) {
        return end[axis] - start[axis];
    }

    int halo(int axis) {
        return halo[axis];
    }

    int outerStart(int axis) {
        return start[axis] - halo[axis];
    }

    int outerEnd(int axis) {
        return end[axis] + halo[axis];
    }

    int stride(int axis) {
        return stride[axis];
    }

    boolean isPeriodic(int axis) {
        return periodic[axis];
    }

    /** Whether a coordinate lies beyond an edge that is not periodic. */
    boolean isBoundary(int axis, int coordinate) {
        return !periodic[axis] && (coordinate < 0 || coordinate >= tiling.size(axis));
    }

    boolean holds(int axis, int coordinate) {
        return coordinate >= outerStart(axis) && coordinate < outerEnd(axis);
    }

    int index(int plane, int row, int column) {
        return origin + plane * stride[0] + row * stride[1] + column;
    }

    /** Where a run along the last dimension starts, given the program's coordinates. It must lie within the tile. */
    int runIndex(long[] first, int count) {
        int at = index(start[0], start[1], start[2]);
        for (int dimension = 0; dimension < first.length; dimension++) {
            int axis = tiling.axis(dimension);
            int points = axis == AXES - 1 ? count : 1;
            at += stride[axis] * (int) Objects.checkFromIndexSize(first[dimension] - start[axis], points, length(axis));
        }
        return at;
    }

    boolean hasSameTile(TileLayout other) {
        return tiling.hasSameTiles(other.tiling) && Arrays.equals(start, other.start);
    }

    /** The tile as the program would write it, such as {@code [0, 4) x [2, 5)}. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (int axis = tiling.axis(0); axis < AXES; axis++) {
            text.append("[" + start[axis] + ", " + end[axis] + (axis < AXES - 1 ? ") x " : ")"));
        }
        return text.toString();
    }

    private int outerLength(int axis) {
        return outerEnd(axis) - outerStart(axis);
    }

    /** Judges by the largest tile, so that all PEs refuse alike. */
    private void requireFit(int haloWidth) {
        double points = 1;
        for (int axis = 0; axis < AXES; axis++) {
            if (tiling.size(axis) > Integer.MAX_VALUE - halo[axis]) {
                throw new IllegalArgumentException(
                        "a " + tiling + " with a halo of " + haloWidth + " has coordinates that do not fit an int");
            }
            long outer = tiling.greatestLength(axis) + 2L * halo[axis];
            points *= (double) (axis == 2 ? padded(outer) : outer);
        }
        if (points + LINE > MAX_LENGTH) {
            throw new IllegalArgumentException(
                    "a " + tiling + " has tiles of " + (long) points + " points with their halo of " + haloWidth
                            + ", and a Java array holds at most " + MAX_LENGTH + ": use more PEs");
        }
    }

    private static long padded(long row) {
        long lines = Math.ceilDiv(row, LINE) * LINE;
        return row < LONG_ROW ? row : lines % CACHE_WAY == 0 ? lines + LINE : lines;
    }
}
