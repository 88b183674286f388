package org.jshmem.data;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jshmem.Checkpoint;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.ExactSum;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.Team;

/**
 * A grid of doubles in two or three dimensions, of which each PE of a team owns one private tile inside a halo. Every
 * result has the same bits on any PE count, transport and CPU, a NaN's payload apart. OpenSHMEM has no counterpart.
 *
 * {@snippet :
 * DoubleGrid u = DoubleGrid.builder(shmem, 4000, 4000).halo(1).periodic(false, true).build();
 * DoubleGrid v = u.like();
 * u.fillBoundary((i, j) -> i < 0 ? 100 : 0);
 * u.apply(Stencil.of(new double[][] {{0, .25, 0}, {.25, 0, .25}, {0, .25, 0}}), v);
 * double energy = v.dot(v);
 * }
 *
 * <p>Coordinates are global. Halo points beyond an edge that is not periodic are the <i>boundary</i>: it starts as 0,
 * and no exchange or operation on all points changes it. A PE's tile is empty if the grid has too few points for all.
 *
 * <p>All PEs make the collective calls in the same order. Other calls wait for nobody. One thread at a time uses a grid.
 * A grid that is given as an argument must have the same tiles, as any of the same shape and team has, and a method
 * that takes coordinates must take as many as there are dimensions; otherwise IllegalArgumentException is thrown.
 */
public final class DoubleGrid implements Checkpoint.Distributed {
    /** A value for each point in two dimensions. */
    @FunctionalInterface
    public interface Function2d {
        /**
         * {@return the value at a point}
         *
         * @param i its first coordinate
         * @param j its second coordinate
         */
        double at(int i, int j);
    }

    /** A value for each point in three dimensions. */
    @FunctionalInterface
    public interface Function3d {
        /**
         * {@return the value at a point}
         *
         * @param i its first coordinate
         * @param j its second coordinate
         * @param k its third coordinate
         */
        double at(int i, int j, int k);
    }

    /** Describes a grid. All PEs of the team must describe the same one. */
    public static final class Builder {
        private final Team team;
        private final int[] shape;
        private boolean[] periodic;
        private int halo = 1;

        private Builder(Team team, int[] shape) {
            if (shape.length < 2 || shape.length > 3 || Arrays.stream(shape).anyMatch(size -> size < 1)) {
                throw new IllegalArgumentException(
                        "a grid's shape is two or three sizes of at least 1, not " + Arrays.toString(shape));
            }
            this.team = team;
            this.shape = shape;
            this.periodic = new boolean[shape.length];
        }

        /**
         * Sets the halo's width, which is 1 by default.
         *
         * @param width 0 or more; it may exceed a tile, or the whole grid
         * @return this builder
         */
        public Builder halo(int width) {
            if (width < 0) {
                throw new IllegalArgumentException("the halo's width is " + width + ", but it must not be negative");
            }
            halo = width;
            return this;
        }

        /**
         * Says which dimensions wrap round. By default none does.
         *
         * @param periodic one flag for each dimension
         * @return this builder
         */
        public Builder periodic(boolean... periodic) {
            if (periodic.length != shape.length) {
                throw new IllegalArgumentException("periodic needs a flag for each of the grid's " + shape.length
                        + " dimensions, but got " + periodic.length);
            }
            this.periodic = periodic.clone();
            return this;
        }

        /**
         * Makes a zeroed grid. Collective.
         *
         * @return the grid
         * @throws CollectiveMismatchException on every PE, if they describe different grids
         * @throws IllegalArgumentException if a tile with its halo is too large for a Java array
         * @throws ShmemException on every PE, if any has no room for its tile
         */
        public DoubleGrid build() {
            GridAgreement.requireSameGrid(team, shape, halo, periodic);
            return new DoubleGrid(
                    team, new TileLayout(new GridTiling(shape, team.nPes()), team.myPe(), halo, periodic));
        }
    }

    private final Team team;
    private final TileLayout layout;
    private final GridTiling tiling;
    private final Tile tile;
    private final HaloExchange exchange;
    private final StencilSweep sweep;
    private final ExactSum sum = new ExactSum();
    private final double[] values;
    private boolean freed;

    private DoubleGrid(Team team, TileLayout layout) {
        this.team = team;
        this.layout = layout;
        this.tiling = layout.tiling;
        this.values = GridAgreement.allocateTile(team, layout);
        this.tile = new Tile(layout, values);
        this.exchange = new HaloExchange(team, layout, values);
        this.sweep = new StencilSweep(tile, exchange);
    }

    /**
     * Starts describing a grid on all PEs.
     *
     * @param shmem this PE's handle
     * @param shape two or three sizes, each at least 1
     * @return the builder
     */
    public static Builder builder(Shmem shmem, int... shape) {
        return builder(shmem.world(), shape);
    }

    /**
     * Starts describing a grid on a team, whose PE numbers it uses. Other PEs take no part.
     *
     * @param team the PEs that share the grid
     * @param shape two or three sizes, each at least 1
     * @return the builder
     */
    public static Builder builder(Team team, int... shape) {
        return new Builder(Objects.requireNonNull(team, "team"), shape.clone());
    }

    /** {@return a new grid with the same tiles, halo and indices} It is zeroed, boundary included. Collective. */
    public DoubleGrid like() {
        checkLive();
        return new DoubleGrid(team, layout);
    }

    /** Releases the grid's symmetric memory. Collective. Later calls throw IllegalStateException. */
    public void free() {
        checkLive();
        exchange.free();
        freed = true;
    }

    /** {@return the team that shares this grid} */
    public Team team() {
        checkLive();
        return team;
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
        return layout.start(tiling.axis(dim));
    }

    /**
     * {@return the coordinate after the last of this PE's tile} An empty tile ends where it starts, in every dimension.
     *
     * @param dim a dimension, from 0
     */
    public int end(int dim) {
        return layout.end(tiling.axis(dim));
    }

    /**
     * {@return the PE of the team whose tile holds a point}
     *
     * @param i its first coordinate
     * @param j its second coordinate
     */
    public int owner(int i, int j) {
        requireDimensions(2);
        return tiling.owner(0, Objects.checkIndex(i, size(0)), Objects.checkIndex(j, size(1)));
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
        return tiling.owner(
                Objects.checkIndex(i, size(0)), Objects.checkIndex(j, size(1)), Objects.checkIndex(k, size(2)));
    }

    /**
     * {@return the value at a point of this PE's tile or halo}
     *
     * @param i its first coordinate
     * @param j its second coordinate
     */
    public double getLocal(int i, int j) {
        return values[index(i, j)];
    }

    /**
     * {@return the value at a point of this PE's tile or halo}
     *
     * @param i its first coordinate
     * @param j its second coordinate
     * @param k its third coordinate
     */
    public double getLocal(int i, int j, int k) {
        return values[index(i, j, k)];
    }

    /**
     * Sets a point of this PE's tile or halo.
     *
     * @param i its first coordinate
     * @param j its second coordinate
     * @param value its new value
     */
    public void setLocal(int i, int j, double value) {
        values[index(i, j)] = value;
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
        values[index(i, j, k)] = value;
    }

    /**
     * {@return the array that holds this PE's tile and halo, for the program's own loops} It is always the same one,
     * and has gaps between its rows, so find points with {@code index} and {@link #stride}.
     */
    public double[] values() {
        checkLive();
        return values;
    }

    /**
     * {@return where a point lies in {@link #values()}}
     *
     * @param i its first coordinate
     * @param j its second coordinate
     * @throws IndexOutOfBoundsException if it is outside this PE's tile and halo
     */
    public int index(int i, int j) {
        requireDimensions(2);
        if (!layout.holds(1, i) || !layout.holds(2, j)) {
            throw notHere(i + ", " + j);
        }
        return layout.index(0, i, j);
    }

    /**
     * {@return where a point lies in {@link #values()}}
     *
     * @param i its first coordinate
     * @param j its second coordinate
     * @param k its third coordinate
     * @throws IndexOutOfBoundsException if it is outside this PE's tile and halo
     */
    public int index(int i, int j, int k) {
        requireDimensions(3);
        if (!layout.holds(0, i) || !layout.holds(1, j) || !layout.holds(2, k)) {
            throw notHere(i + ", " + j + ", " + k);
        }
        return layout.index(i, j, k);
    }

    /**
     * {@return how far apart in {@link #values()} two neighbouring points are} It is 1 in the last dimension.
     *
     * @param dim a dimension, from 0
     */
    public int stride(int dim) {
        return layout.stride(tiling.axis(dim));
    }

    /**
     * Sets every point of this PE's tile.
     *
     * @param function the value at each
     */
    public void fill(Function2d function) {
        requireDimensions(2);
        TileFill.points(tile, Objects.requireNonNull(function, "function"));
    }

    /**
     * Sets every point of this PE's tile.
     *
     * @param function the value at each
     */
    public void fill(Function3d function) {
        requireDimensions(3);
        TileFill.points(tile, Objects.requireNonNull(function, "function"));
    }

    /**
     * Sets every point of the boundary in this PE's halo.
     *
     * @param function the value at each; at a corner, a periodic coordinate may be out of range too
     */
    public void fillBoundary(Function2d function) {
        requireDimensions(2);
        Objects.requireNonNull(function, "function");
        TileFill.boundary(tile, (_, i, j) -> function.at(i, j));
    }

    /**
     * Sets every point of the boundary in this PE's halo.
     *
     * @param function the value at each; at a corner, a periodic coordinate may be out of range too
     */
    public void fillBoundary(Function3d function) {
        requireDimensions(3);
        TileFill.boundary(tile, Objects.requireNonNull(function, "function"));
    }

    /**
     * Sets every point to another grid's. Neither halo plays a part.
     *
     * @param x the other grid
     */
    public void copyFrom(DoubleGrid x) {
        for (int n = 0, bands = startLoop(x); n < bands; n++) {
            RowKernels.copy(x.tile.band(n), tile.band(n));
        }
    }

    /**
     * Adds a number to every point.
     *
     * @param a the number
     */
    public void addScalar(double a) {
        for (int n = 0, bands = startLoop(this); n < bands; n++) {
            RowKernels.addScalar(a, tile.band(n));
        }
    }

    /**
     * Multiplies every point by a number.
     *
     * @param a the number
     */
    public void scale(double a) {
        for (int n = 0, bands = startLoop(this); n < bands; n++) {
            RowKernels.scale(a, tile.band(n));
        }
    }

    /**
     * Adds {@code a * x} to every point. The product is rounded first.
     *
     * @param a the factor
     * @param x any grid with the same tiles, this one included
     */
    public void axpy(double a, DoubleGrid x) {
        axpby(a, x, 1);
    }

    /**
     * Sets every point to {@code a * x + b * this}. The products are rounded first.
     *
     * @param a the factor of x
     * @param x any grid with the same tiles, this one included
     * @param b the factor of this grid
     */
    public void axpby(double a, DoubleGrid x, double b) {
        if (Objects.requireNonNull(x, "x").halo() != halo()) {
            combine(x, (mine, other) -> a * other + b * mine);
            return;
        }
        for (int n = 0, bands = startLoop(x); n < bands; n++) {
            RowKernels.axpby(a, x.values, b, tile.band(n));
        }
    }

    /**
     * Sets every point to a function of its own value and another grid's.
     *
     * @param x the other grid
     * @param function takes this grid's value first; it is called once for each point, in no stated order
     */
    public void combine(DoubleGrid x, DoubleBinaryOperator function) {
        Objects.requireNonNull(function, "function");
        for (int n = 0, bands = startLoop(x); n < bands; n++) {
            RowKernels.combine(function, x.tile.band(n), tile.band(n));
        }
    }

    /** Fills the halo, corners included, from the tiles that own its points. Collective; it waits only for neighbours. */
    public void exchangeHalos() {
        checkLive();
        team.checkCollectiveAllowed();
        exchange.start();
        exchange.finish();
    }

    /**
     * Sets every point of another grid to a stencil's value at that point of this one. It exchanges this grid's halos
     * itself, while it computes the interior. Collective; it waits only for neighbours.
     *
     * @param stencil of the same dimensions, and no wider than the halo
     * @param dest not this grid
     */
    public void apply(Stencil stencil, DoubleGrid dest) {
        apply(stencil, dest, false);
    }

    /**
     * Does what {@link #apply} does, but adds each value to the one in dest. If an interrupt ends its wait, only some
     * points have been added to.
     *
     * @param stencil of the same dimensions, and no wider than the halo
     * @param dest not this grid
     */
    public void applyAdd(Stencil stencil, DoubleGrid dest) {
        apply(stencil, dest, true);
    }

    /** {@return the exact sum of all points, rounded once} Collective. */
    public double sum() {
        sum.clear();
        for (int n = 0, bands = startLoop(this); n < bands; n++) {
            RowKernels.sum(tile.band(n), sum);
        }
        return team.sum(sum);
    }

    /**
     * {@return the exact sum of the rounded products of two grids' points, rounded once} Collective.
     *
     * @param x any grid with the same tiles, this one included
     */
    public double dot(DoubleGrid x) {
        sum.clear();
        for (int n = 0, bands = startLoop(x); n < bands; n++) {
            RowKernels.dot(x.tile.band(n), tile.band(n), sum);
        }
        return team.sum(sum);
    }

    /** {@return the least value of all points, as {@link Math#min} finds it} Collective. */
    public double min() {
        double least = Double.POSITIVE_INFINITY;
        for (int n = 0, bands = startLoop(this); n < bands; n++) {
            least = RowKernels.min(least, tile.band(n));
        }
        return team.reduce(ReduceOp.MIN, least);
    }

    /** {@return the greatest value of all points, as {@link Math#max} finds it} Collective. */
    public double max() {
        double greatest = Double.NEGATIVE_INFINITY;
        for (int n = 0, bands = startLoop(this); n < bands; n++) {
            greatest = RowKernels.max(greatest, tile.band(n));
        }
        return team.reduce(ReduceOp.MAX, greatest);
    }

    /**
     * Writes all points to one NumPy file in C order, which appears whole or not at all. Collective.
     *
     * @param path a file that all PEs see
     * @throws ShmemException on every PE, if any fails
     */
    public void writeNpy(Path path) {
        checkLive();
        NpyFile.write(team, Objects.requireNonNull(path, "path"), this);
    }

    /**
     * Sets all points from a NumPy file of this grid's shape. Narrower numbers are widened. Collective.
     *
     * @param path a file that all PEs see
     * @throws ShmemException on every PE, if any cannot read it or it has another shape or type
     */
    public void readNpy(Path path) {
        checkLive();
        NpyFile.read(team, Objects.requireNonNull(path, "path"), this);
    }

    @Override
    public Class<?> elementType() {
        return double.class;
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
        int count = Math.toIntExact(dest.byteSize() / Double.BYTES);
        MemorySegment.copy(values, runStart(first, count), dest, JAVA_DOUBLE_UNALIGNED, 0, count);
    }

    @Override
    public void copyRunFrom(long[] first, MemorySegment source) {
        int count = Math.toIntExact(source.byteSize() / Double.BYTES);
        MemorySegment.copy(source, JAVA_DOUBLE_UNALIGNED, 0, values, runStart(first, count), count);
    }

    @Override
    public boolean isFreed() {
        return freed;
    }

    @Override
    public String toString() {
        return tiling.toString();
    }

    private void apply(Stencil stencil, DoubleGrid dest, boolean adds) {
        requireSameTiles("dest", dest);
        team.checkCollectiveAllowed();
        if (dest.equals(this)) {
            throw new IllegalArgumentException(
                    "dest is the grid itself, but a stencil cannot work in place: use like()");
        }
        if (Objects.requireNonNull(stencil, "stencil").dimensions() != dimensions()) {
            throw new IllegalArgumentException("a " + stencil + " does not apply to a " + this);
        }
        if (stencil.radius() > halo()) {
            throw new IllegalArgumentException("a " + stencil + " is wider than this grid's halo of " + halo()
                    + ": build the grid with halo(" + stencil.radius() + ")");
        }
        if (stencil.passes(adds).isEmpty() && !adds) {
            dest.combine(dest, (_, _) -> 0);
        }
        sweep.apply(stencil, adds, dest.tile);
    }

    private long[] byDimension(IntUnaryOperator property) {
        return IntStream.range(0, dimensions()).map(property).asLongStream().toArray();
    }

    private int runStart(long[] first, int count) {
        requireDimensions(first.length);
        return layout.runIndex(first, count);
    }

    /** Starts a loop over this grid and one that it reads, which may be this. Returns the number of bands. */
    private int startLoop(DoubleGrid x) {
        requireSameTiles("x", x);
        tile.turnAfter(x.tile);
        return tile.bands();
    }

    private void requireSameTiles(String argument, DoubleGrid other) {
        checkLive();
        Objects.requireNonNull(other, argument).checkLive();
        if (!layout.hasSameTile(other.layout)) {
            throw new IllegalArgumentException(argument + " has other tiles than this grid: it is a " + other
                    + " of which this PE owns " + other.layout + ", and this is a " + this + " of which it owns "
                    + layout + ". Make one from the other with like().");
        }
    }

    private void requireDimensions(int coordinates) {
        checkLive();
        if (coordinates != tiling.dimensions()) {
            throw new IllegalArgumentException(
                    "a " + this + " takes " + dimensions() + " coordinates, not " + coordinates);
        }
    }

    private IndexOutOfBoundsException notHere(String point) {
        return new IndexOutOfBoundsException("point (" + point + ") is outside PE " + layout.pe + "'s tile " + layout
                + " and its halo of " + halo());
    }

    private void checkLive() {
        if (freed) {
            throw new IllegalStateException("this " + this + " has been freed");
        }
    }
}
