package org.jshmem.data;

import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jshmem.ShmemException;
import org.jshmem.Team;
import org.jshmem.box.IndexBox;
import org.jshmem.internal.CompoundCall;
import org.jshmem.internal.NeighbourExchange;
import org.jshmem.mca.errors.Throwables;
import org.jspecify.annotations.Nullable;

/**
 * Does what the PEs do together in the point loops over one grid: it exchanges halos, reduces, and swaps. A
 * {@link TileSweep} runs the body. Once warm it allocates nothing.
 */
final class LoopRunner {
    final TileSweep sweep;

    private final Grid domain;
    private final Team team;
    private final HaloExchange exchange;
    private final StepBlocking blocking = new StepBlocking(this);
    private final Supplier<String> description = this::describe;
    private final @Nullable CompoundCall[] reductions = new CompoundCall[PointReduction.values().length];

    // The run under way.
    private PointLoop loop;
    private PointReduction reduction = PointReduction.NONE;

    /** The class of the body whose run an interrupt has ended after the interior. */
    private @Nullable Class<?> interruptedBody;

    LoopRunner(Grid domain) {
        this.domain = domain;
        this.team = domain.team();
        this.exchange = new HaloExchange(team);
        this.sweep = new TileSweep(domain);
        this.loop = domain.points();
    }

    void repeat(PointLoop loop, long steps, PointLoop.Body body) {
        begin(loop, PointReduction.NONE, body);
        try {
            sweep.time(steps * pointsInRun());
            for (long left = steps; left > 0; ) {
                sweep.expectRuns(left);
                int blocked = left == steps ? 0 : blocking.runSome(loop, left);
                if (blocked == 0) {
                    rethrow(runOnce(body, left == steps));
                    sweep.unbind();
                    loop.swap();
                }
                left -= Math.max(1, blocked);
            }
        } finally {
            end();
        }
    }

    double reduce(PointLoop loop, PointReduction reduction, PointLoop.Formula formula) {
        begin(loop, reduction, formula);
        try {
            team.checkCollectiveAllowed();
            sweep.time(pointsInRun());
            double result = reduceAcrossPes(runOnce(formula, true));
            loop.swap();
            return result;
        } finally {
            end();
        }
    }

    /** Sends the halos, and returns at once. */
    HaloExchange startExchange() {
        long identity = NeighbourExchange.identity(loop.colour, reduction.ordinal());
        for (Grid swapped : loop.swaps) {
            identity = NeighbourExchange.identity(identity, domain.calls.numberOf(swapped));
        }
        // A reduction counts as a call by itself.
        String name = reduction == PointReduction.NONE ? reduction.callName : "PointLoop.withHalos";
        return exchange.start(loop.halos, name, identity, description);
    }

    private void begin(PointLoop loop, PointReduction reduction, Object body) {
        domain.checkAccess("another point loop");
        for (Grid swapped : loop.swaps) {
            swapped.checkLive();
        }
        sweep.begin(loop, reduction, body);
        this.loop = loop;
        this.reduction = reduction;
    }

    private long pointsInRun() {
        return loop.colour == PointLoop.NO_COLOUR ? loop.box.size() : Math.ceilDiv(loop.box.size(), 2);
    }

    private void end() {
        sweep.end();
        loop = domain.points();
    }

    /** Returns what the body has thrown, which must wait until the other PEs have been served. */
    private @Nullable Throwable runOnce(Object body, boolean mayBeInterrupted) {
        if (loop.halos.length == 0) {
            sweep.results.clear(reduction);
            return run(domain.layout.tile);
        }
        TileSplit split = domain.layout.split(loop.radius());
        Throwable thrown = null;
        try (HaloExchange halos = startExchange()) {
            if (!halos.isResumed() || interruptedBody != body.getClass()) {
                sweep.results.clear(reduction);
                thrown = run(split.interior());
            }
            // A loop with a colour may have changed the points that a second try would copy into the halo.
            if (thrown == null && mayBeInterrupted && loop.colour == PointLoop.NO_COLOUR) {
                interruptedBody = body.getClass();
                halos.finish();
            } else {
                halos.finishUninterruptibly();
            }
            interruptedBody = null;
        }
        for (int n = 0; thrown == null && n < split.edges().size(); n++) {
            thrown = run(split.edges().get(n));
        }
        sweep.markSetHalosStale();
        return thrown;
    }

    private @Nullable Throwable run(IndexBox part) {
        try {
            sweep.run(part);
            return null;
        } catch (Throwable e) {
            return e;
        }
    }

    /** A PE whose formula has thrown gives NaN, so the PEs need to vote only on that result. */
    private double reduceAcrossPes(@Nullable Throwable thrown) {
        if (thrown != null) {
            sweep.results.addNan();
        }
        try (CompoundCall call = reductionCall().open()) {
            if (thrown != null || sweep.hasSetPoints() || loop.halos.length > 0) {
                // Calling again would not be the same as going on.
                call.ignoreInterrupts();
            }
            double result = sweep.results.reduceOver(team);
            String failure = Double.isNaN(result)
                    ? call.firstFailure(thrown == null ? null : "PE " + team.myPe() + " threw " + thrown)
                    : null;
            rethrow(thrown);
            if (failure != null) {
                throw new ShmemException("the " + reduction.method + " of a point loop failed, since " + failure, null);
            }
            return result;
        }
    }

    private CompoundCall reductionCall() {
        CompoundCall call = reductions[reduction.ordinal()];
        if (call == null) {
            String words = "points()." + reduction.method + "(formula) of " + domain.describe();
            call = new CompoundCall(team, reduction.callName, words, domain.number);
            reductions[reduction.ordinal()] = call;
        }
        return call;
    }

    private String describe() {
        StringBuilder text = new StringBuilder("points().withHalos(");
        text.append(Arrays.stream(loop.halos)
                .map(grid -> grid.describe() + grid.describeWalls())
                .collect(Collectors.joining(", ")));
        if (loop.colour != PointLoop.NO_COLOUR) {
            text.append(").colour(").append(loop.colour);
        }
        for (int n = 0; n < loop.swaps.length; n += 2) {
            text.append(").swapping(grid " + loop.swaps[n].number + ", grid " + loop.swaps[n + 1].number);
        }
        return text + ")." + reduction.method + "(...)";
    }

    private static void rethrow(@Nullable Throwable thrown) {
        if (thrown != null) {
            throw Throwables.rethrow(thrown);
        }
    }
}
