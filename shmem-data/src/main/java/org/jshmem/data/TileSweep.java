package org.jshmem.data;

import java.util.Objects;
import org.jshmem.box.IndexBox;
import org.jshmem.loops.LoopRun;
import org.jshmem.loops.LoopSite;
import org.jshmem.loops.code.BoundLoop;
import org.jspecify.annotations.Nullable;

/**
 * Runs a body over parts of one PE's tile, band by band: compiled if it can, and otherwise as it is. It is also how
 * compiled code reaches the grids, and learns whether it would break a rule.
 */
final class TileSweep implements LoopRun {
    /** A band of rows in three dimensions is swept through all planes, and its neighbours should stay in the cache. */
    private static final int BAND_POINTS_3D = 8192;

    static final int BAND_POINTS_2D = 32_768;

    /** Fewer points than this are done before compiled code has been given its values. */
    private static final int FEW_POINTS = 256;

    final FormulaResults results = new FormulaResults();

    private final Grid domain;
    private final GridPoint point;
    private final PeLoops peLoops;

    // The run under way.
    private PointLoop loop;
    private PointReduction reduction = PointReduction.NONE;
    private @Nullable Object body;
    private @Nullable LoopSite site;
    private @Nullable PlainRows plainRows;
    private long pointsToCome;
    private @Nullable Runnable endTiming;

    /** The compiled body with this run's arrays and values, once a part of the tile has had it. */
    private @Nullable BoundLoop bound;

    /** The results of a plain formula for one band. */
    private double[] bandResults = {};

    TileSweep(Grid domain) {
        this.domain = domain;
        this.point = new GridPoint(domain);
        this.peLoops = PeLoops.of(domain.team());
        this.loop = domain.points();
    }

    /** The body is a {@link PointLoop.Formula} if there is a reduction, and otherwise a {@link PointLoop.Body}. */
    void begin(PointLoop loop, PointReduction reduction, Object body) {
        if (this.body != null) {
            throw new IllegalStateException("another thread is running a loop over " + domain.describe()
                    + ". Give each thread a grid of its own, or let them take turns.");
        }
        boolean coloured = loop.colour != PointLoop.NO_COLOUR;
        Object code = body instanceof WholeGridBody own ? own.code() : body;
        this.loop = loop;
        this.reduction = reduction;
        this.body = body;
        this.site = LoopSite.of(code, PeLoops.form(reduction, domain.dimensions(), coloured));
        this.plainRows = PlainRows.forClass(code.getClass());
        this.pointsToCome = loop.box.size();
        peLoops.note(site, body);
        point.beginRun(coloured);
        for (Grid grid : loop.halos) {
            grid.halosFor = point;
            grid.usesInRun = 0;
            grid.possibleUsesInRun = 0;
        }
    }

    /** Times the run that has begun until {@link #end}, if monitoring is on. */
    void time(long points) {
        if (peLoops.profile != null) {
            endTiming = peLoops.profile.begin(site(), body(), points);
        }
    }

    /** After a run, the next may have other arrays and captured values. */
    void unbind() {
        if (bound != null) {
            bound.release();
            bound = null;
        }
    }

    void end() {
        if (endTiming != null) {
            endTiming.run();
            endTiming = null;
        }
        unbind();
        for (Grid grid : loop.halos) {
            grid.halosFor = null;
        }
        point.endRun();
        loop = domain.points();
        body = null;
        site = null;
        plainRows = null;
    }

    /** Begins one of the grid's own operations. */
    void begin(WholeGridBody body) {
        begin(domain.points(), PointReduction.NONE, body);
        time(domain.layout.tile.size());
    }

    /** Runs one of the grid's own operations on the whole tile. */
    void runAlone(WholeGridBody body) {
        begin(body);
        try {
            run(domain.layout.tile);
        } finally {
            end();
        }
    }

    /** Says how many runs are sure to come, this one included, which may make compiling worth it. */
    void expectRuns(long runs) {
        pointsToCome = (long) Math.min(1e18, (double) runs * loop.box.size());
    }

    /** Runs the body on those of the loop's points that lie in a part of the tile. */
    void run(IndexBox part) {
        IndexBox box = loop.box;
        run(
                Math.max(box.from(0), part.from(0)),
                Math.min(box.to(0), part.to(0)),
                Math.max(box.from(1), part.from(1)),
                Math.min(box.to(1), part.to(1)),
                Math.max(box.from(2), part.from(2)),
                Math.min(box.to(2), part.to(2)));
    }

    /** The compiled body with the grids' arrays as they are now, or null. The caller releases it. */
    @Nullable
    BoundLoop bind() {
        boolean staysPlain = (loop.box.size() < FEW_POINTS && !peLoops.alwaysCompiles())
                || (body instanceof WholeGridBody own && !own.isCompilable());
        return staysPlain ? null : site().bind(this, peLoops.options, pointsToCome);
    }

    boolean hasSetPoints() {
        return point.hasSetPoints;
    }

    /** A loop with a colour may have set a grid before the exchange made its halo count as fresh. */
    void markSetHalosStale() {
        for (Grid grid : loop.halos) {
            if (((grid.usesInRun | grid.possibleUsesInRun) & PointUse.SET) != 0) {
                grid.pointsWritten();
            }
        }
    }

    @Override
    public Object body() {
        return Objects.requireNonNull(body);
    }

    @Override
    public int colour() {
        return loop.colour;
    }

    @Override
    public double neutralResult() {
        return reduction.neutral;
    }

    @Override
    public void addResults(double[] values, int from, int count) {
        results.add(values, from, count);
    }

    @Override
    public void runPlain(int plane, int firstRow, int rows, int firstColumn, int columns) {
        long start = System.nanoTime();
        runBody(plane, firstRow, rows, firstColumn, columns);
        site().notePlainRun((long) rows * columns, System.nanoTime() - start);
    }

    private void runBody(int plane, int firstRow, int rows, int firstColumn, int columns) {
        PlainRows plain = Objects.requireNonNull(plainRows);
        if (body instanceof WholeGridBody own) {
            own.runPlain(plain, plane, firstRow, rows, firstColumn, columns);
            return;
        }
        if (reduction != PointReduction.NONE && bandResults.length < rows * columns) {
            bandResults = new double[rows * columns];
        }
        point.plane = plane;
        String outer = domain.guard.enter();
        try {
            if (reduction == PointReduction.NONE) {
                plain.forEach((PointLoop.Body) body(), point, firstRow, rows, firstColumn, columns, loop.colour);
            } else {
                PointLoop.Formula formula = (PointLoop.Formula) body();
                int count =
                        plain.evaluate(formula, point, firstRow, rows, firstColumn, columns, loop.colour, bandResults);
                results.add(bandResults, 0, count);
            }
        } finally {
            domain.guard.leave(outer);
        }
    }

    @Override
    public @Nullable Object array(@Nullable Object grid) {
        return grid instanceof Grid usable && point.suits(usable) ? usable.array() : null;
    }

    @Override
    public int origin(Object grid) {
        return ((Grid) grid).origin;
    }

    @Override
    public int planeStride(Object grid) {
        return ((Grid) grid).planeStride;
    }

    @Override
    public int rowStride(Object grid) {
        return ((Grid) grid).rowStride;
    }

    @Override
    public int indexOnCacheLine(Object grid) {
        return ((Grid) grid).tileValues().indexOnCacheLine();
    }

    @Override
    public int halo(Object grid) {
        return ((Grid) grid).halo();
    }

    @Override
    public boolean mayRead(Object grid, int planes, int rows, int columns) {
        if ((planes | rows | columns) == 0 || body instanceof WholeGridBody) {
            return true;
        }
        boolean atOwnColour = loop.colour != PointLoop.NO_COLOUR && ((planes + rows + columns) & 1) == 0;
        return point.hasHalosOf((Grid) grid) && mayUse((Grid) grid, atOwnColour ? PointUse.READ_AT_OWN_COLOUR : 0);
    }

    @Override
    public boolean maySet(Object target) {
        Grid grid = (Grid) target;
        if (point.hasHalosOf(grid) && !(point.maySetWithHalos(grid) && mayUse(grid, PointUse.SET))) {
            return false;
        }
        point.hasSetPoints = true;
        grid.pointsWritten();
        return true;
    }

    private static boolean mayUse(Grid grid, int use) {
        grid.possibleUsesInRun |= use;
        return !PointUse.clash(grid.possibleUsesInRun);
    }

    private void run(int firstPlane, int endPlane, int firstRow, int endRow, int firstColumn, int endColumn) {
        if (firstPlane >= endPlane || firstRow >= endRow || firstColumn >= endColumn) {
            return;
        }
        int columns = endColumn - firstColumn;
        int bandRows = Math.max(1, (endPlane - firstPlane > 1 ? BAND_POINTS_3D : BAND_POINTS_2D) / columns);
        int bands = Math.ceilDiv(endRow - firstRow, bandRows);
        // What the last sweep touched last is still in the cache.
        boolean backwards = bands > 1 && domain.layout.turnRound();
        for (int n = 0; n < bands; n++) {
            int row = firstRow + (backwards ? bands - 1 - n : n) * bandRows;
            bound = bound == null ? bind() : bound;
            runBand(firstPlane, endPlane, row, Math.min(bandRows, endRow - row), firstColumn, columns);
        }
    }

    private void runBand(int firstPlane, int endPlane, int row, int rows, int column, int columns) {
        long points = (long) (endPlane - firstPlane) * rows * columns;
        boolean timed = bound != null && site().wantsTimings();
        long start = timed ? System.nanoTime() : 0;
        for (int plane = firstPlane; plane < endPlane; plane++) {
            if (bound == null) {
                runPlain(plane, row, rows, column, columns);
            } else {
                bound.run(plane, row, rows, column, columns);
            }
        }
        pointsToCome -= points;
        if (timed) {
            site().noteCompiledRun(points, System.nanoTime() - start);
        }
    }

    private LoopSite site() {
        return Objects.requireNonNull(site);
    }
}
