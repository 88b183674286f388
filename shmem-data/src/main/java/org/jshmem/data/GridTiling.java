package org.jshmem.data;

import java.util.Arrays;

/**
 * How a grid is cut into tiles. Every grid has three axes here: one of two dimensions is a single plane, on axis 0. PEs
 * take the tiles in C order, and those left over get an empty tile at the far corner.
 */
final class GridTiling {
    static final int AXES = 3;

    /** A cut across the rows costs more than another, since its halo is gathered point by point. */
    private static final int[] CUT_COST = {1, 1, 4};

    private final int dimensions;
    private final int[] size;
    private final int[] parts = {1, 1, 1};
    private final int pes;

    /** Gives as many PEs a tile as can have one, with as little surface between them as that allows. */
    GridTiling(int[] shape, int pes) {
        this.dimensions = shape.length;
        this.size = dimensions == AXES ? shape.clone() : new int[] {1, shape[0], shape[1]};
        this.pes = pes;
        for (int planes = Math.min(pes, size[0]); planes > 0; planes--) {
            for (int rows = Math.min(pes / planes, size[1]); rows > 0; rows--) {
                int[] candidate = {planes, rows, Math.min(pes / planes / rows, size[2])};
                int gain = tiles(candidate) - tiles(parts);
                if (gain > 0 || (gain == 0 && surface(candidate) < surface(parts))) {
                    System.arraycopy(candidate, 0, parts, 0, AXES);
                }
            }
        }
    }

    int dimensions() {
        return dimensions;
    }

    int pes() {
        return pes;
    }

    /** The axis of a dimension as the program numbers them. */
    int axis(int dimension) {
        if (dimension < 0 || dimension >= dimensions) {
            throw new IndexOutOfBoundsException(
                    "dimension " + dimension + " is out of range: this grid has " + dimensions);
        }
        return dimension + AXES - dimensions;
    }

    int size(int axis) {
        return size[axis];
    }

    int start(int pe, int axis) {
        return hasTile(pe) ? cut(axis, part(pe, axis)) : axis < AXES - dimensions ? 0 : size[axis];
    }

    int end(int pe, int axis) {
        return hasTile(pe) ? cut(axis, part(pe, axis) + 1) : size[axis];
    }

    int greatestLength(int axis) {
        return Math.ceilDiv(size[axis], parts[axis]);
    }

    int owner(int plane, int row, int column) {
        return (partAt(0, plane) * parts[1] + partAt(1, row)) * parts[2] + partAt(2, column);
    }

    boolean hasSameTiles(GridTiling other) {
        return dimensions == other.dimensions && Arrays.equals(size, other.size) && Arrays.equals(parts, other.parts);
    }

    @Override
    public String toString() {
        return (dimensions == AXES ? size[0] + " x " : "") + size[1] + " x " + size[2] + " grid on " + pes
                + (pes == 1 ? " PE" : " PEs");
    }

    private boolean hasTile(int pe) {
        return pe < tiles(parts);
    }

    private int part(int pe, int axis) {
        return (axis == 2 ? pe : axis == 1 ? pe / parts[2] : pe / parts[2] / parts[1]) % parts[axis];
    }

    private int cut(int axis, int part) {
        return (int) ((long) part * size[axis] / parts[axis]);
    }

    private int partAt(int axis, int coordinate) {
        return (int) (((coordinate + 1L) * parts[axis] - 1) / size[axis]);
    }

    /** The area of all cuts, as a share of the grid's volume. */
    private double surface(int[] candidate) {
        double surface = 0;
        for (int axis = 0; axis < AXES; axis++) {
            surface += CUT_COST[axis] * (candidate[axis] - 1.0) / size[axis];
        }
        return surface;
    }

    private static int tiles(int[] parts) {
        return parts[0] * parts[1] * parts[2];
    }
}
