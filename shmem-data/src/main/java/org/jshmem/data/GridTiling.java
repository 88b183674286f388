package org.jshmem.data;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * How a grid is cut into tiles. Every grid has three axes here: one of two dimensions is a single plane, on axis 0. PEs
 * take the tiles in C order, and those left over get an empty tile at the far corner.
 *
 * <p>A coarsened grid keeps the cuts of the finest, so that each point stays on the PE of the point under it. Any of its
 * tiles may be empty along some axes, and still has its place and its halo.
 */
final class GridTiling {
    static final int AXES = 3;

    /** A cut across the rows costs more than another, since its halo is gathered point by point. */
    private static final int[] CUT_COST = {1, 1, 4};

    private final int dimensions;
    private final int[] finestSize;
    private final int[] size;
    private final int[] parts;
    private final int pes;

    /** How often the grid has been coarsened. */
    private final int level;

    /** Gives as many PEs a tile as can have one, with as little surface between them as that allows. */
    GridTiling(int[] shape, int pes) {
        this.dimensions = shape.length;
        this.size = dimensions == AXES ? shape.clone() : new int[] {1, shape[0], shape[1]};
        this.finestSize = size;
        this.parts = new int[] {1, 1, 1};
        this.pes = pes;
        this.level = 0;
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

    private GridTiling(GridTiling fine) {
        this.dimensions = fine.dimensions;
        this.finestSize = fine.finestSize;
        this.parts = fine.parts;
        this.pes = fine.pes;
        this.level = fine.level + 1;
        this.size = IntStream.range(0, AXES).map(axis -> cut(axis, parts[axis])).toArray();
    }

    GridTiling coarsened() {
        return new GridTiling(this);
    }

    int level() {
        return level;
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
        return Math.ceilDiv(Math.ceilDiv(finestSize[axis], parts[axis]), 1 << halvings(axis));
    }

    /** The PE that owns a point, or the nearest point of the grid if it lies outside. */
    int nearestOwner(int plane, int row, int column) {
        return (nearestPart(0, plane) * parts[1] + nearestPart(1, row)) * parts[2] + nearestPart(2, column);
    }

    /** Which of the ranges that an axis is cut into holds a coordinate, or is nearest to it. */
    int nearestPart(int axis, int coordinate) {
        long finestEnd = (Math.clamp(coordinate, 0, size[axis] - 1) + 1L) << halvings(axis);
        return (int) ((finestEnd * parts[axis] - 1) / finestSize[axis]);
    }

    /** Words that are equal for two PEs of two tilings just if those have the same tile before any coarsening. */
    String describeFinestTile(int pe) {
        return dimensions + Arrays.toString(finestSize) + Arrays.toString(parts) + "@" + (hasTile(pe) ? pe : -1);
    }

    /** Such as {@code 40 x 30}. */
    String shape() {
        return (dimensions == AXES ? size[0] + " x " : "") + size[1] + " x " + size[2];
    }

    @Override
    public String toString() {
        return shape() + " grid on " + pes + (pes == 1 ? " PE" : " PEs");
    }

    private boolean hasTile(int pe) {
        return pe < tiles(parts);
    }

    private int part(int pe, int axis) {
        return (axis == 2 ? pe : axis == 1 ? pe / parts[2] : pe / parts[2] / parts[1]) % parts[axis];
    }

    private int cut(int axis, int part) {
        return (int) ((long) part * finestSize[axis] / parts[axis]) >> halvings(axis);
    }

    private int halvings(int axis) {
        return axis < AXES - dimensions ? 0 : level;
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
