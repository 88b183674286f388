package org.jshmem.benchmarks.programs;

import org.jshmem.benchmarks.LoopTimer;
import org.jshmem.data.DoubleGrid;
import org.jshmem.data.FloatGrid;
import org.jshmem.data.PointLoop;
import org.jshmem.data.Wall;

/** The twins of loops.c, written as point loops. The figures are per step. */
final class SimulationPrograms {
    private static final int STEPS = 24;
    private static final int SIDE = 1000;
    private static final int CUBE = 192;
    private static final int PLATE = 4000;
    private static final float[] EIGHTH_ORDER = {-205f / 24, 8f / 5, -1f / 5, 8f / 315, -1f / 560};

    private SimulationPrograms() {}

    /** Shallow water by Lax-Friedrichs, between walls, with a time step from a global maximum. */
    static void water(LoopTimer timer) {
        DoubleGrid h = DoubleGrid.builder(timer.shmem(), SIDE, SIDE).build();
        h.setWall(0, Wall.MIRROR);
        h.setWall(1, Wall.MIRROR);
        DoubleGrid hu = h.like();
        DoubleGrid hv = h.like();
        hu.setWall(0, Wall.MIRROR_NEGATED);
        hv.setWall(1, Wall.MIRROR_NEGATED);
        DoubleGrid h2 = h.like();
        DoubleGrid hu2 = h.like();
        DoubleGrid hv2 = h.like();
        h.fill((i, j) -> 2 + Math.sin(.01 * i) * Math.cos(.02 * j));
        double volume = h.sum();
        PointLoop flow = h.points()
                .withHalos(h, hu, hv)
                .swapping(h, h2)
                .swapping(hu, hu2)
                .swapping(hv, hv2);

        timer.report("water", 0, timer.measure(timer.scaled(STEPS), steps -> {
            for (long step = 0; step < steps; step++) {
                double r = .225
                        / h.points()
                                .max(p -> Math.max(Math.abs(hu.at(p)), Math.abs(hv.at(p))) / h.at(p)
                                        + Math.sqrt(9.81 * h.at(p)));
                flow.forEach(p -> {
                    double he = h.at(p, 1, 0), hw = h.at(p, -1, 0), hn = h.at(p, 0, 1), hs = h.at(p, 0, -1);
                    double pe = hu.at(p, 1, 0), pw = hu.at(p, -1, 0), pn = hu.at(p, 0, 1), ps = hu.at(p, 0, -1);
                    double qe = hv.at(p, 1, 0), qw = hv.at(p, -1, 0), qn = hv.at(p, 0, 1), qs = hv.at(p, 0, -1);
                    double ue = pe / he, uw = pw / hw, vn = qn / hn, vs = qs / hs;
                    h2.set(p, .25 * (he + hw + hn + hs) - r * (pe - pw + qn - qs));
                    hu2.set(
                            p,
                            .25 * (pe + pw + pn + ps)
                                    - r * (pe * ue - pw * uw + 4.905 * (he * he - hw * hw) + pn * vn - ps * vs));
                    hv2.set(
                            p,
                            .25 * (qe + qw + qn + qs)
                                    - r * (qn * vn - qs * vs + 4.905 * (hn * hn - hs * hs) + qe * ue - qw * uw));
                });
            }
        }));
        LoopTimer.require(Math.abs(h.sum() - volume) < 1e-4 && hu.dot(hu) > 0, "water");
        GridPrograms.free(h, hu, hv, h2, hu2, hv2);
    }

    /** A periodic conservation law with a minmod limiter. */
    static void burgers(LoopTimer timer) {
        DoubleGrid u = DoubleGrid.builder(timer.shmem(), SIDE, SIDE)
                .halo(2)
                .periodic(true, true)
                .build();
        DoubleGrid next = u.like();
        u.fill((i, j) -> Math.sin(.05 * i) * Math.cos(.03 * j));
        double total = u.sum();
        PointLoop advect = u.points().withHalos(u).swapping(u, next);

        timer.report(
                "burgers",
                0,
                timer.measure(
                        timer.scaled(STEPS),
                        steps -> advect.repeat(steps, p -> {
                            double down =
                                    outflow(u.at(p, -2, 0), u.at(p, -1, 0), u.at(p), u.at(p, 1, 0), u.at(p, 2, 0));
                            double across =
                                    outflow(u.at(p, 0, -2), u.at(p, 0, -1), u.at(p), u.at(p, 0, 1), u.at(p, 0, 2));
                            next.set(p, u.at(p) - .1 * (down + across));
                        })));
        LoopTimer.require(Math.abs(u.sum() - total) < 1e-4 && u.dot(u) > 0, "burgers");
        GridPrograms.free(u, next);
    }

    /** An acoustic wave of eighth order in three dimensions, in float. */
    static void wave(LoopTimer timer) {
        FloatGrid now =
                FloatGrid.builder(timer.shmem(), CUBE, CUBE, CUBE).halo(4).build();
        FloatGrid before = now.like();
        FloatGrid model = now.like();
        now.fill((i, j, k) -> 2 + Math.sin(.1 * i + .2 * j + .3 * k));
        before.copyFrom(now);
        model.fill((_, _, k) -> .05 + .0002 * k);
        PointLoop propagate = now.points().withHalos(now).swapping(now, before);

        timer.report(
                "wave",
                0,
                timer.measure(
                        timer.scaled(STEPS),
                        steps -> propagate.repeat(steps, p -> {
                            float sum = EIGHTH_ORDER[0] * now.at(p);
                            for (int d = 1; d <= 4; d++) {
                                sum += EIGHTH_ORDER[d]
                                        * (now.at(p, -d, 0, 0)
                                                + now.at(p, d, 0, 0)
                                                + now.at(p, 0, -d, 0)
                                                + now.at(p, 0, d, 0)
                                                + now.at(p, 0, 0, -d)
                                                + now.at(p, 0, 0, d));
                            }
                            before.set(p, 2 * now.at(p) - before.at(p) + model.at(p) * sum);
                        })));
        double squares = now.dot(now);
        LoopTimer.require(Double.isFinite(squares) && squares > 0, "wave");
        GridPrograms.free(now, before, model);
    }

    /** Five-point Jacobi steps on a grid that is far larger than the caches. */
    static void plate(LoopTimer timer) {
        DoubleGrid u = DoubleGrid.builder(timer.shmem(), PLATE, PLATE).build();
        DoubleGrid next = u.like();
        u.fill((i, j) -> (i * 31 + j * 17) % 101);
        PointLoop average = u.points().withHalos(u).swapping(u, next);

        timer.report(
                "plate",
                0,
                timer.measure(
                        timer.scaled(STEPS),
                        steps -> average.repeat(
                                steps,
                                p -> next.set(
                                        p, .25 * (u.at(p, -1, 0) + u.at(p, 1, 0) + u.at(p, 0, -1) + u.at(p, 0, 1))))));
        // The pattern's mean is 50, and the steps have smoothed it.
        LoopTimer.require(Math.abs(u.valuesAt(new int[] {PLATE / 2, PLATE / 2})[0] - 50) < 10, "plate");
        GridPrograms.free(u, next);
    }

    private static double outflow(double a, double b, double c, double d, double e) {
        return flux(b, c, d, e) - flux(a, b, c, d);
    }

    private static double flux(double a, double b, double c, double d) {
        double left = b + .5 * minmod(b - a, c - b);
        double right = c - .5 * minmod(c - b, d - c);
        return .25 * (left * left + right * right) - .5 * Math.max(Math.abs(left), Math.abs(right)) * (right - left);
    }

    static double minmod(double a, double b) {
        return a * b <= 0 ? 0 : Math.abs(a) < Math.abs(b) ? a : b;
    }
}
