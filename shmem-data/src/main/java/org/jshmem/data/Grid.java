package org.jshmem.data;

import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jshmem.Checkpoint;
import org.jshmem.ExactSum;
import org.jshmem.ReduceOp;
import org.jshmem.ShmemException;
import org.jshmem.Team;
import org.jshmem.box.IndexBox;
import org.jshmem.data.GridCalls.HaloMethod;
import org.jshmem.data.TileFill.PointFunction;
import org.jshmem.data.files.NpyFile;
import org.jshmem.internal.BodyGuard;
import org.jshmem.internal.CompoundCall;
import org.jshmem.internal.NeighbourExchange;
import org.jshmem.internal.TeamInternals;
import org.jspecify.annotations.Nullable;

/**
 * A grid in two or three dimensions, of which each PE of a team owns one private tile inside a halo. Every result has the
 * same bits on any PE count, transport and CPU, a NaN's payload apart. OpenSHMEM has no counterpart.
 *
 * <p>Coordinates are global. Halo points beyond a {@linkplain Wall#FIXED fixed} wall are the <i>boundary</i>. It starts as
 * 0, and no operation on all points changes it. A boundary point belongs to the PE that owns the nearest point of the
 * grid, and every exchange gives that PE's value to the others. A PE's tile is empty if the grid has too few points for all.
 *
 * <p>All PEs of the team make the collective calls in the same order, or all get a CollectiveMismatchException. Other
 * calls wait for nobody. One thread at a time uses a grid. A grid that is given as an argument must have the same tiles,
 * as any of the same shape and team has, and a method that takes coordinates must take as many as there are dimensions;
 * otherwise IllegalArgumentException is thrown.
 */
public abstract sealed class Grid implements Checkpoint.Distributed permits DoubleGrid, FloatGrid {
    /** A function of two numbers that can be compiled to vector code. It is serializable so that its code can be found. */
    @FunctionalInterface
    public interface PointOperator extends DoubleBinaryOperator, Serializable {}

    final TileLayout layout;
    final BodyGuard guard;
    final GridCalls calls;
    final HaloFreshness freshness;

    /** Counts the team's grids from 1, and so is the same on all its PEs. */
    final long number;

    // Copies from the layout, which save a plain loop a step at each read.
    final int origin;
    final int planeStride;
    final int rowStride;
    final int haloWidth;

    /** The same object for all grids that have the same tiles, until this one is freed. */
    @Nullable
    Object tiles;

    /** The point of the loop that is running with this grid in its {@code withHalos}. */
    @Nullable
    GridPoint halosFor;

    // The PointUse bits of that loop: what its plain body has done, and what its compiled body may do.
    int usesInRun;
    int possibleUsesInRun;

    private final Team team;
    private final PointLoop points;
    private @Nullable LoopRunner loopRunner;
    private final GridTiling tiling;
    private final TileValues values;
    private final TileFill fill;
    private GridWalls walls;
    private @Nullable HaloPlan haloPlan;
    private boolean freed;

    Grid(Team team, TileValues values, GridWalls walls) {
        this.team = team;
        this.values = values;
        this.walls = walls;
        this.layout = values.layout;
        this.tiling = layout.tiling;
        this.number = TeamInternals.nextGridNumber(team);
        this.freshness = new HaloFreshness(layout, walls);
        this.guard = new BodyGuard(team);
        this.fill = new TileFill(values);
        this.calls = new GridCalls(this, team);
        this.origin = layout.index(0, 0, 0);
        this.planeStride = layout.stride(0);
        this.rowStride = layout.stride(1);
        this.haloWidth = layout.halo(2);
        this.tiles = layout.tiles;
        this.points = new PointLoop(this);
    }

    /** Releases the grid's memory. Collective. Later calls throw IllegalStateException. */
    public void free() {
        checkLive();
        try (CompoundCall call = calls.open("free")) {
            call.awaitAllPes();
        }
        freed = true;
        tiles = null;
        values.release();
    }

    /** {@return the team that shares this grid} */
    public Team team() {
        checkLive();
        return team;
    }

    /** {@return a loop over all points, which runs the program's own formula} */
    public PointLoop points() {
        return points;
    }

    /** {@return 2 or 3} */
    public int dimensions() {
        return tiling.dimensions();
    }

    /** {@return the halo's width} */
    public int halo() {
        return layout.halo(2);
    }

    /**
     * {@return the whole grid's size}
     *
     * @param dim a dimension, from 0
     */
    public int size(int dim) {
        return tiling.size(tiling.axis(dim));
    }

    /**
     * {@return the first coordinate of this PE's tile}
     *
     * @param dim a dimension, from 0
     */
    public int start(int dim) {
        return layout.tile.from(tiling.axis(dim));
    }

    /**
     * {@return the coordinate after the last of this PE's tile} An empty tile ends where it starts, in every dimension.
     *
     * @param dim a dimension, from 0
     */
    public int end(int dim) {
        return layout.hasPoints ? layout.tile.to(tiling.axis(dim)) : start(dim);
    }

    /**
     * {@return the PE of the team whose tile holds a point}
     *
     * @param i its first coordinate
     * @param j its second coordinate
     */
    public int owner(int i, int j) {
        requireDimensions(2);
        return tiling.nearestOwner(0, Objects.checkIndex(i, size(0)), Objects.checkIndex(j, size(1)));
    }

    /**
     * {@return the PE of the team whose tile holds a point}
     *
     * @param i its first coordinate
     * @param j its second coordinate
     * @param k its third coordinate
     */
    public int owner(int i, int j, int k) {
        requireDimensions(3);
        return tiling.nearestOwner(
                Objects.checkIndex(i, size(0)), Objects.checkIndex(j, size(1)), Objects.checkIndex(k, size(2)));
    }

    /**
     * {@return whether a point is in this PE's tile} It may lie anywhere, even outside the grid.
     *
     * @param i its first coordinate
     * @param j its second coordinate
     */
    public boolean owns(int i, int j) {
        requireDimensions(2);
        return layout.owns(0, i, j);
    }

    /**
     * {@return whether a point is in this PE's tile} It may lie anywhere, even outside the grid.
     *
     * @param i its first coordinate
     * @param j its second coordinate
     * @param k its third coordinate
     */
    public boolean owns(int i, int j, int k) {
        requireDimensions(3);
        return layout.owns(i, j, k);
    }

    /**
     * Sets a point of this PE's tile or halo.
     *
     * @param i its first coordinate
     * @param j its second coordinate
     * @param value its new value
     */
    public void setLocal(int i, int j, double value) {
        write(2, 0, i, j, value);
    }

    /**
     * Sets a point of this PE's tile or halo.
     *
     * @param i its first coordinate
     * @param j its second coordinate
     * @param k its third coordinate
     * @param value its new value
     */
    public void setLocal(int i, int j, int k, double value) {
        write(3, i, j, k, value);
    }

    /**
     * {@return where a point lies in {@code values()}}
     *
     * @param i its first coordinate
     * @param j its second coordinate
     * @throws IndexOutOfBoundsException if it is outside this PE's tile and halo
     */
    public int index(int i, int j) {
        requireDimensions(2);
        return layout.checkedIndex(0, i, j);
    }

    /**
     * {@return where a point lies in {@code values()}}
     *
     * @param i its first coordinate
     * @param j its second coordinate
     * @param k its third coordinate
     * @throws IndexOutOfBoundsException if it is outside this PE's tile and halo
     */
    public int index(int i, int j, int k) {
        requireDimensions(3);
        return layout.checkedIndex(i, j, k);
    }

    /**
     * {@return how far apart in {@code values()} two neighbouring points are} It is 1 in the last dimension.
     *
     * @param dim a dimension, from 0
     */
    public int stride(int dim) {
        return layout.stride(tiling.axis(dim));
    }

    /**
     * Says what lies beyond both edges of a dimension, from the next exchange on. All PEs set the same walls, or their
     * next exchange throws CollectiveMismatchException.
     *
     * @param dim a dimension that is not periodic, from 0
     * @param wall the wall at both ends
     */
    public void setWall(int dim, Wall wall) {
        setWall(dim, Objects.requireNonNull(wall, "wall"), wall);
    }

    /**
     * Does what {@link #setWall(int, Wall)} does, with a wall for each edge.
     *
     * @param dim a dimension that is not periodic, from 0
     * @param low the wall before coordinate 0
     * @param high the wall after the last coordinate
     */
    public void setWall(int dim, Wall low, Wall high) {
        checkAccess("setWall");
        if (layout.isPeriodic(tiling.axis(dim))) {
            throw new IllegalArgumentException(
                    "dimension " + dim + " of this " + this + " is periodic, so it has no walls");
        }
        GridWalls changed =
                walls.with(tiling.axis(dim), Objects.requireNonNull(low, "low"), Objects.requireNonNull(high, "high"));
        if (!changed.equals(walls)) {
            int fixedBefore = fixedRowEnds();
            walls = changed;
            if ((fixedRowEnds() & ~fixedBefore) != 0) {
                // The copies that lie there become the boundary.
                freshness.rowEndSet();
            }
            haloPlan = null;
            freshness.wallsChanged(walls);
        }
    }

    /**
     * Adds a number to every point.
     *
     * @param a the number
     */
    public void addScalar(double a) {
        checkAccess("addScalar");
        pointsWritten();
        values.addScalar(a);
    }

    /**
     * Multiplies every point by a number.
     *
     * @param a the number
     */
    public void scale(double a) {
        checkAccess("scale");
        pointsWritten();
        values.scale(a);
    }

    /**
     * Fills the halo, corners included, from the PEs that own its points and through the walls. Collective; it waits only
     * for neighbours.
     */
    public void exchangeHalos() {
        checkLive();
        try (HaloExchange halos = calls.startExchange(HaloMethod.EXCHANGE_HALOS, null, null)) {
            halos.finish();
        }
    }

    /** {@return the exact sum of all points, rounded once} Collective. */
    public double sum() {
        checkLive();
        try (CompoundCall _ = calls.open("sum")) {
            ExactSum sum = layout.clearedSum();
            values.sum(sum);
            return team.sum(sum);
        }
    }

    /** {@return the least value of all points, as {@link Math#min} finds it} Collective. */
    public double min() {
        checkLive();
        try (CompoundCall _ = calls.open("min")) {
            return team.reduce(ReduceOp.MIN, values.min());
        }
    }

    /** {@return the greatest value of all points, as {@link Math#max} finds it} Collective. */
    public double max() {
        checkLive();
        try (CompoundCall _ = calls.open("max")) {
            return team.reduce(ReduceOp.MAX, values.max());
        }
    }

    /**
     * Gives all PEs the values at some points. Collective, with the same points on all PEs.
     *
     * @param points the coordinates of each
     * @return their values, in the same order
     * @throws IndexOutOfBoundsException if a point is outside the grid
     */
    public double[] valuesAt(int[]... points) {
        checkLive();
        long[] bits = new long[points.length];
        long identity = 0;
        for (int n = 0; n < points.length; n++) {
            requireDimensions(points[n].length);
            int[] onAxes = new int[GridTiling.AXES];
            for (int dim = 0; dim < points[n].length; dim++) {
                onAxes[tiling.axis(dim)] = Objects.checkIndex(points[n][dim], size(dim));
                identity = NeighbourExchange.identity(identity, points[n][dim]);
            }
            if (layout.owns(onAxes[0], onAxes[1], onAxes[2])) {
                bits[n] = Double.doubleToRawLongBits(values.get(layout.index(onAxes[0], onAxes[1], onAxes[2])));
            }
        }
        String arguments = points.length == 0
                ? ""
                : Arrays.toString(points[0]) + (points.length == 1 ? "" : " and " + (points.length - 1) + " more");
        try (CompoundCall _ = calls.open("valuesAt", arguments, identity)) {
            team.reduce(ReduceOp.OR, bits);
        }
        return Arrays.stream(bits).mapToDouble(Double::longBitsToDouble).toArray();
    }

    /**
     * Writes all points to one NumPy file in C order, which appears whole or not at all. Collective.
     *
     * @param path a file that all PEs see
     * @throws ShmemException on every PE, if any fails
     */
    public void writeNpy(Path path) {
        NpyFile.write(team(), path, this, describe(), number);
    }

    /**
     * Writes a picture of the grid, or in three dimensions of its plane {@code size(0) / 2}. Rows run down and columns
     * across, in at most 2,048 pixels each way. The colours go evenly from the least finite value to the greatest, which
     * are shown below, and a NaN is red. The file appears whole or not at all. Collective.
     *
     * @param path a file that all PEs see
     * @throws ShmemException on every PE, if any fails
     */
    public void writePng(Path path) {
        GridPicture.write(this, path);
    }

    /**
     * Sets all points from a NumPy file of this grid's shape. Narrower numbers are widened. Collective.
     *
     * @param path a file that all PEs see
     * @throws ShmemException on every PE, if any cannot read it or it has another shape or type
     */
    public void readNpy(Path path) {
        NpyFile.read(team(), path, this, describe(), number);
        pointsWritten();
    }

    @Override
    public long[] shape() {
        return byDimension(this::size);
    }

    @Override
    public long[] boxStart() {
        return byDimension(this::start);
    }

    @Override
    public long[] boxEnd() {
        return byDimension(this::end);
    }

    @Override
    public void copyRunTo(long[] first, MemorySegment dest) {
        values.copyTo(runStart(first, dest), dest);
    }

    @Override
    public void copyRunFrom(long[] first, MemorySegment source) {
        values.copyFrom(runStart(first, source), source);
        pointsWritten();
    }

    @Override
    public boolean isFreed() {
        return freed;
    }

    @Override
    public String toString() {
        return tiling.toString();
    }

    /** The {@code double[]} or {@code float[]} that {@link #layout} describes. A swap replaces it. */
    final Object array() {
        return values.array();
    }

    /** What applies a stencil to this grid, until the next call. */
    abstract WholeGridBody stencilBody(Stencil stencil, Grid dest, boolean adds);

    final TileValues tileValues() {
        return values;
    }

    final LoopRunner loopRunner() {
        if (loopRunner == null) {
            loopRunner = new LoopRunner(this);
        }
        return loopRunner;
    }

    final GridWalls walls() {
        return walls;
    }

    final HaloPlan haloPlan() {
        if (haloPlan == null) {
            haloPlan = layout.haloPlan(walls);
        }
        return haloPlan;
    }

    /** Call it on every PE when an operation may have set points, since the copies in the halo are then stale. */
    final void pointsWritten() {
        freshness.pointsWritten();
    }

    /** What a mismatch or a stall report calls this grid. */
    final String describe() {
        return "grid " + number + " (" + tiling.shape() + ")";
    }

    final String describeWalls() {
        return walls.equals(GridWalls.ALL_FIXED)
                ? ""
                : " with the walls " + walls.walls().subList(2 * tiling.axis(0), 2 * GridTiling.AXES);
    }

    /** Collective: the zeroed values of a new grid, for the method with this name. */
    final <V extends TileValues> V allocate(String method, TileLayout newLayout, Function<TileLayout, V> allocator) {
        checkLive();
        try (CompoundCall call = calls.open(method)) {
            return GridDescription.allocate(call, newLayout, () -> allocator.apply(newLayout));
        }
    }

    /** Where {@code getLocal} finds a point, which it may read. The JIT can lift these tests out of a program's loop. */
    final int indexToRead(int coordinates, int plane, int row, int column) {
        if (!isPlainAccess(coordinates, freshness.readable(), plane, row, column) || fill.isOverwriting()) {
            checkRead(coordinates, plane, row, column);
        }
        return layout.index(plane, row, column);
    }

    final void fillPoints(int coordinates, PointFunction function) {
        requireDimensions(coordinates);
        guard.check("fill");
        try {
            fill.points(function);
        } finally {
            pointsWritten();
        }
    }

    final void fillBoundaryPoints(int coordinates, PointFunction function) {
        requireDimensions(coordinates);
        guard.check("fillBoundary");
        freshness.rowEndSet();
        fill.boundary(function);
        if (!walls.equals(GridWalls.ALL_FIXED)) {
            // The next exchange replaces what has been set beyond the other walls.
            pointsWritten();
        }
    }

    final void requireSwappable(Grid other) {
        requireOperand("swapWith", "other", other);
        if (other.getClass() != getClass()) {
            throw new IllegalArgumentException("a DoubleGrid and a FloatGrid cannot swap their points");
        }
        if (other.halo() != halo()) {
            throw new IllegalArgumentException("other has a halo of " + other.halo() + " and this grid one of " + halo()
                    + ", but swapWith needs equal widths. Make one from the other with like().");
        }
    }

    final void swapPoints(Grid other) {
        requireSwappable(other);
        // Each row's end is a cache miss. Zeros need no swapping, and nor do copies, which are stale from here on.
        boolean rowEndsMatter = layout.tile.length(2) < tiling.size(2)
                || freshness.mayHaveSetRowEnds()
                || other.freshness.mayHaveSetRowEnds()
                || fixedRowEnds() != other.fixedRowEnds();
        values.swapTiles(other.values, rowEndsMatter);
        freshness.swappedWith(other.freshness);
    }

    /** One bit for each end of the rows that lies beside a fixed wall. */
    private int fixedRowEnds() {
        return layout.isPeriodic(2)
                ? 0
                : (walls.beside(2, -1) == Wall.FIXED ? 1 : 0) | (walls.beside(2, 0) == Wall.FIXED ? 2 : 0);
    }

    final void copyPoints(Grid x) {
        requireOperand("copyFrom", "x", x);
        pointsWritten();
        values.copyFrom(x.values);
    }

    final void addMultiples(double a, Grid x, double b) {
        requireOperand("axpy or axpby", "x", x);
        pointsWritten();
        values.axpby(a, x.values, b);
    }

    final void combinePoints(Grid x, DoubleBinaryOperator function) {
        Objects.requireNonNull(function, "function");
        requireOperand("combine", "x", x);
        pointsWritten();
        loopRunner().sweep.runAlone(new CombineBody(this, x, function));
    }

    final double sumProducts(Grid x) {
        requireSameTiles("x", x);
        try (CompoundCall _ = calls.openDot(x)) {
            ExactSum sum = layout.clearedSum();
            values.dot(x.values, sum);
            return team.sum(sum);
        }
    }

    /** Throws unless both grids are live and have the same tiles. The other is the argument of that name. */
    final void requireSameTiles(String argument, Grid other) {
        checkLive();
        Objects.requireNonNull(other, argument).checkLive();
        if (!layout.hasSameTile(other.layout)) {
            throw new IllegalArgumentException(
                    argument + " has other tiles than this grid: it is a " + other.layout.describeTiles()
                            + ", and this is a " + layout.describeTiles() + ". Make one from the other with like().");
        }
    }

    final void requireDimensions(int coordinates) {
        checkLive();
        if (coordinates != tiling.dimensions()) {
            throw new IllegalArgumentException(
                    "a " + this + " takes " + dimensions() + " coordinates, not " + coordinates);
        }
    }

    /** Throws if the grid has been freed, or this thread is in the body of a point loop. */
    final void checkAccess(String method) {
        checkLive();
        guard.check(method);
    }

    final void checkLive() {
        if (freed) {
            throw new IllegalStateException("this " + this + " has been freed");
        }
    }

    private void requireOperand(String method, String argument, Grid other) {
        guard.check(method);
        requireSameTiles(argument, other);
    }

    private boolean isPlainAccess(int coordinates, IndexBox allowed, int plane, int row, int column) {
        return coordinates == tiling.dimensions()
                && !freed
                && guard.isIdle()
                && TileLayout.holds(allowed, plane, row, column);
    }

    private void checkRead(int coordinates, int plane, int row, int column) {
        requireDimensions(coordinates);
        guard.check("getLocal");
        int index = layout.checkedIndex(plane, row, column);
        if (layout.owns(plane, row, column)) {
            if (fill.hasOverwritten(index)) {
                throw new IllegalStateException(
                        "the function of a fill reads point " + layout.describe(plane, row, column)
                                + " of the same grid, which has its new value already. It may read only as far from its own point as"
                                + " the halo is wide: fill another grid, and then call swapWith.");
            }
        } else if (freshness.isStale(index)
                && !layout.isBoundary(walls, plane, row, column)
                && !fill.isComputingDiscardedValue()) {
            throw new IllegalStateException("point " + layout.describe(plane, row, column) + " is in PE " + layout.pe
                    + "'s halo, which is stale: the grid has changed since its halos were last exchanged."
                    + " Call exchangeHalos() on all PEs first.");
        }
    }

    private void write(int coordinates, int plane, int row, int column, double value) {
        if (!isPlainAccess(coordinates, freshness.neverStale(), plane, row, column)) {
            checkWrite(coordinates, plane, row, column);
        }
        if (column < layout.tile.from(2) || column >= layout.tile.to(2)) {
            freshness.rowEndSet();
        }
        values.set(layout.index(plane, row, column), value);
    }

    private void checkWrite(int coordinates, int plane, int row, int column) {
        requireDimensions(coordinates);
        guard.check("setLocal");
        int index = layout.checkedIndex(plane, row, column);
        if (!layout.owns(plane, row, column) && !layout.isBoundary(walls, plane, row, column)) {
            freshness.copySet(index);
        }
    }

    private long[] byDimension(IntUnaryOperator property) {
        return IntStream.range(0, dimensions()).map(property).asLongStream().toArray();
    }

    private int runStart(long[] first, MemorySegment run) {
        requireDimensions(first.length);
        return layout.runIndex(first, run.byteSize() / layout.elementBytes);
    }
}
