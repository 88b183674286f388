package org.jshmem.data;

import static org.jshmem.data.ArrayAlignment.LINE_BYTES;
import static org.jshmem.data.GridTiling.AXES;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jshmem.ExactSum;
import org.jshmem.box.IndexBox;
import org.jshmem.loops.GridAccess;
import org.jspecify.annotations.Nullable;

/**
 * Where one PE's tile and halo lie in a Java array. Coordinates are global, on {@link GridTiling}'s three axes. All grids
 * that {@code like()} makes share one layout, and with it the plans that follow from it.
 *
 * <pre>
 * | lead | halo | row | halo | padding | halo | row | halo | padding | ... | slack |
 * </pre>
 *
 * Long rows are padded to whole cache lines, and the lead puts each row of the tile at the start of one if the array
 * object is at the start of one, as G1's large arrays are. Under other collectors {@link ArrayAlignment} finds the lines.
 */
final class TileLayout {
    private static final int ARRAY_HEADER_BYTES = 16;
    private static final int LONG_ROW = 64;

    /** Rows that are a multiple of this apart would compete for the same few places in the cache. */
    private static final int CACHE_WAY_BYTES = 4096;

    private static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

    final GridTiling tiling;
    final int pe;
    final int elementBytes;

    /** This PE's points. In a coarsened grid it may be empty along some axes only. */
    final IndexBox tile;

    /** The tile with its halo. */
    final IndexBox outer;

    final boolean hasPoints;

    /** The same object in all layouts that have the same tile. */
    final Object tiles;

    final boolean hasOddPeriod;

    private final String finestTile;
    private final int haloWidth;
    private final boolean[] periodicDimensions;
    private final int planeStride;
    private final int rowStride;
    private final int origin;
    private final int length;
    private final Map<GridWalls, HaloPlan> haloPlans = new ConcurrentHashMap<>();
    private final Map<Integer, TileSplit> splits = new ConcurrentHashMap<>();
    private @Nullable ExactSum sum;
    private boolean sweepsBackwards;

    TileLayout(GridTiling tiling, int pe, int haloWidth, boolean[] periodicDimensions, int elementBytes) {
        this.tiling = tiling;
        this.pe = pe;
        this.haloWidth = haloWidth;
        this.periodicDimensions = periodicDimensions;
        this.elementBytes = elementBytes;
        requireFit();
        tile = box(axis -> tiling.start(pe, axis), axis -> tiling.end(pe, axis));
        outer = box(
                axis -> (long) tiling.start(pe, axis) - halo(axis), axis -> (long) tiling.end(pe, axis) + halo(axis));
        hasPoints = !tile.isEmpty();
        rowStride = (int) padded(outer.length(2));
        planeStride = rowStride * outer.length(1);
        int lead = Math.floorMod(-ARRAY_HEADER_BYTES / elementBytes - haloWidth, LINE_BYTES / elementBytes);
        lead += GridAccess.SLACK;
        int used = lead + planeStride * outer.length(0) + GridAccess.SLACK;
        // Arrays of whole cache lines that lie one after another, as a program's grids mostly do, are all aligned
        // alike.
        length = used + Math.floorMod(-ARRAY_HEADER_BYTES / elementBytes - used, LINE_BYTES / elementBytes);
        finestTile = tiling.describeFinestTile(pe).intern();
        tiles = (finestTile + "/" + tiling.level()).intern();
        hasOddPeriod = IntStream.range(0, AXES).anyMatch(axis -> isPeriodic(axis) && tiling.size(axis) % 2 == 1);
        // This may overflow, and then so does index(), back into range.
        origin = lead - outer.from(0) * planeStride - outer.from(1) * rowStride - outer.from(2);
    }

    TileLayout coarsened() {
        for (int dim = 0; dim < tiling.dimensions(); dim++) {
            int size = tiling.size(tiling.axis(dim));
            if (size == 1 || (periodicDimensions[dim] && size % 2 == 1)) {
                throw new IllegalStateException("a " + tiling + " cannot be coarsened: dimension " + dim
                        + (size == 1 ? " has only one point" : " has the odd period " + size));
            }
        }
        return new TileLayout(tiling.coarsened(), pe, haloWidth, periodicDimensions, elementBytes);
    }

    HaloPlan haloPlan(GridWalls walls) {
        return haloPlans.computeIfAbsent(walls, _ -> new HaloPlan(this, walls));
    }

    /** The tile's interior and edges, for points that read so far. It allocates nothing after the first time. */
    TileSplit split(int radius) {
        TileSplit split = splits.get(radius);
        return split != null ? split : splits.computeIfAbsent(radius, _ -> TileSplit.of(this, radius));
    }

    /** For use inside a collective call, which only one thread at a time can be in. */
    ExactSum clearedSum() {
        if (sum == null) {
            sum = new ExactSum();
        }
        sum.clear();
        return sum;
    }

    /** Says in turn that a sweep should go backwards, and forwards. Only speed depends on it, so a race does no harm. */
    boolean turnRound() {
        sweepsBackwards = !sweepsBackwards;
        return sweepsBackwards;
    }

    int arrayLength() {
        return length;
    }

    int halo(int axis) {
        return axis < AXES - tiling.dimensions() ? 0 : haloWidth;
    }

    int stride(int axis) {
        return axis == 0 ? planeStride : axis == 1 ? rowStride : 1;
    }

    boolean isPeriodic(int axis) {
        int dimension = axis - (AXES - tiling.dimensions());
        return dimension >= 0 && periodicDimensions[dimension];
    }

    /** Whether a coordinate lies beyond an edge that is not periodic. */
    boolean isBeyondWall(int axis, int coordinate) {
        return (coordinate < 0 || coordinate >= tiling.size(axis)) && !isPeriodic(axis);
    }

    /** Whether a point lies beyond a fixed wall and beyond no other kind, so that it is a copy of no other point. */
    boolean isBoundary(GridWalls walls, int plane, int row, int column) {
        boolean beyond = false;
        for (int axis = 0; axis < AXES; axis++) {
            int coordinate = axis == 0 ? plane : axis == 1 ? row : column;
            if (isBeyondWall(axis, coordinate)) {
                if (walls.beside(axis, coordinate) != Wall.FIXED) {
                    return false;
                }
                beyond = true;
            }
        }
        return beyond;
    }

    /** The tile, widened through each fixed wall that it touches. */
    IndexBox tileWithBoundary(GridWalls walls) {
        return box(
                axis -> isBeyondFixedWall(walls, axis, tile.from(axis) - 1) ? outer.from(axis) : tile.from(axis),
                axis -> isBeyondFixedWall(walls, axis, tile.to(axis)) ? outer.to(axis) : tile.to(axis));
    }

    boolean owns(int plane, int row, int column) {
        return holds(tile, plane, row, column);
    }

    int index(int plane, int row, int column) {
        return origin + plane * planeStride + row * rowStride + column;
    }

    int checkedIndex(int plane, int row, int column) {
        if (!holds(outer, plane, row, column)) {
            throw new IndexOutOfBoundsException("point " + describe(plane, row, column) + " is outside PE " + pe
                    + "'s tile " + this + " and its halo of " + haloWidth);
        }
        return index(plane, row, column);
    }

    /** Where a run along the last dimension starts, given the program's coordinates. It must lie within the tile. */
    int runIndex(long[] first, long count) {
        int at = index(tile.from(0), tile.from(1), tile.from(2));
        for (int dimension = 0; dimension < first.length; dimension++) {
            int axis = tiling.axis(dimension);
            long points = axis == AXES - 1 ? count : 1;
            at += stride(axis)
                    * (int) Objects.checkFromIndexSize(first[dimension] - tile.from(axis), points, tile.length(axis));
        }
        return at;
    }

    boolean hasSameTile(TileLayout other) {
        return tiles.equals(other.tiles);
    }

    /** Whether this has the tile that coarsening the other gives. */
    boolean liesOver(TileLayout fine) {
        return tiling.level() == fine.tiling.level() + 1 && finestTile.equals(fine.finestTile);
    }

    /** A point as the program would write it. */
    String describe(int plane, int row, int column) {
        return "(" + (tiling.dimensions() == AXES ? plane + ", " : "") + row + ", " + column + ")";
    }

    /** Completes "it is a", in a message about grids whose tiles differ. */
    String describeTiles() {
        int level = tiling.level();
        String coarsened = level == 0 ? "" : ", coarsened " + (level == 1 ? "once," : level + " times,");
        return tiling + coarsened + " of which this PE owns " + this;
    }

    /** The tile as the program would write it, such as {@code [0, 4) x [2, 5)}. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (int axis = tiling.axis(0); axis < AXES; axis++) {
            text.append("[" + tile.from(axis) + ", " + tile.to(axis) + (axis < AXES - 1 ? ") x " : ")"));
        }
        return text.toString();
    }

    private boolean isBeyondFixedWall(GridWalls walls, int axis, int coordinate) {
        return isBeyondWall(axis, coordinate) && walls.beside(axis, coordinate) == Wall.FIXED;
    }

    /** Judges by the largest tile, so that all PEs refuse alike. */
    private void requireFit() {
        double points = 1;
        for (int axis = 0; axis < AXES; axis++) {
            if (tiling.size(axis) > Integer.MAX_VALUE - halo(axis)) {
                throw new IllegalArgumentException(
                        "a " + tiling + " with a halo of " + haloWidth + " has coordinates that do not fit an int");
            }
            long withHalo = tiling.greatestLength(axis) + 2L * halo(axis);
            points *= (double) (axis == 2 ? padded(withHalo) : withHalo);
        }
        if (points + LINE_BYTES + 2 * GridAccess.SLACK > MAX_LENGTH) {
            throw new IllegalArgumentException(
                    "a " + tiling + " has tiles of " + (long) points + " points with their halo of " + haloWidth
                            + ", and a Java array holds at most " + MAX_LENGTH + ": use more PEs");
        }
    }

    private long padded(long row) {
        int line = LINE_BYTES / elementBytes;
        long lines = Math.ceilDiv(row, line) * line;
        return row < LONG_ROW ? row : lines * elementBytes % CACHE_WAY_BYTES == 0 ? lines + line : lines;
    }

    static boolean holds(IndexBox box, int plane, int row, int column) {
        return plane >= box.from(0)
                && plane < box.to(0)
                && row >= box.from(1)
                && row < box.to(1)
                && column >= box.from(2)
                && column < box.to(2);
    }

    private static IndexBox box(IntToLongFunction start, IntToLongFunction end) {
        return new IndexBox(
                IntStream.range(0, AXES).mapToLong(start).toArray(),
                IntStream.range(0, AXES).mapToLong(end).toArray());
    }
}
