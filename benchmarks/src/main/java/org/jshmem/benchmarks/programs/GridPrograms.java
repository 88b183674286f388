package org.jshmem.benchmarks.programs;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jshmem.benchmarks.LoopTimer;
import org.jshmem.data.DoubleGrid;
import org.jshmem.data.Grid;
import org.jshmem.data.PointLoop;
import org.jshmem.data.Stencil;

/** The twins of heat and cg in kernels.c, and of stencil.c, on a {@link DoubleGrid}. The figures are per step. */
final class GridPrograms {
    private static final int SIDE = 1000;
    private static final int WIDTH = SIDE + 2;
    private static final int STEPS = 100;

    private GridPrograms() {}

    /** Jacobi steps on the grid's lowest mode, which each step only scales. */
    static void heat(LoopTimer timer) {
        DoubleGrid u = DoubleGrid.builder(timer.shmem(), SIDE, SIDE).build();
        DoubleGrid v = u.like();
        Stencil smooth = fivePoints(0.5, 0.125);
        double[] wave = IntStream.rangeClosed(1, SIDE)
                .mapToDouble(j -> Math.sin(Math.PI * j / (SIDE + 1)))
                .toArray();
        DoubleGrid.Function2d mode = (i, j) -> wave[i] * wave[j];

        timer.report("heat", 0, timer.measure(timer.scaled(STEPS), steps -> {
            u.fill(mode);
            double before = u.dot(u);
            for (long pair = 0; pair < steps / 2; pair++) {
                u.apply(smooth, v);
                v.apply(smooth, u);
            }
            double factor = Math.pow(0.5 + 0.5 * Math.cos(Math.PI / (SIDE + 1)), 2.0 * (steps & -2));
            LoopTimer.require(Math.abs(u.dot(u) / before / factor - 1) < 1e-9, "heat");
        }));
        free(u, v);
    }

    /** The steps of heat on a PE's rows as a plain Java loop, with no exchange. The JIT does not vectorise it. */
    static void bareHeat(LoopTimer timer) {
        int rows = Math.max(1, SIDE / timer.shmem().nPes());
        double[][] planes = new double[2][(rows + 2) * WIDTH];
        // A step leaves a slope as it is.
        Arrays.setAll(planes[0], at -> at);
        double[] slope = planes[0].clone();
        for (int at = 0; at < slope.length; at++) {
            boolean inside = at > WIDTH && at < slope.length - WIDTH && (at + 1) % WIDTH > 1;
            planes[1][at] = inside ? 0 : slope[at];
        }

        timer.report("heat-bare", 0, timer.measure(timer.scaled(STEPS), steps -> {
            for (int step = 0; step < steps; step++) {
                smooth(planes[step % 2], planes[1 - step % 2], rows);
            }
        }));
        LoopTimer.require(Arrays.equals(planes[1], slope), "heat-bare");
    }

    private static void smooth(double[] u, double[] next, int rows) {
        for (int row = 1; row <= rows; row++) {
            for (int at = row * WIDTH + 1; at <= row * WIDTH + SIDE; at++) {
                next[at] = .5 * u[at] + .125 * (u[at - WIDTH] + u[at - 1] + u[at + 1] + u[at + WIDTH]);
            }
        }
    }

    /** Conjugate gradients on the Laplacian. Each exact sum is fused with the update before it. */
    static void cg(LoopTimer timer) {
        DoubleGrid x = DoubleGrid.builder(timer.shmem(), SIDE, SIDE).build();
        DoubleGrid r = x.like();
        DoubleGrid u = x.like();
        DoubleGrid v = x.like();
        Stencil laplacian = fivePoints(4, -1);
        PointLoop aroundU = u.points().withHalos(u);

        timer.report("cg", 0, timer.measure(timer.scaled(STEPS), steps -> {
            x.fill((_, _) -> 0);
            r.fill((_, _) -> 1);
            u.copyFrom(r);
            double rho = r.dot(r);
            for (long step = 0; step < steps; step++) {
                double before = rho;
                double alpha = rho
                        / aroundU.sum(p -> {
                            v.set(p, 4 * u.at(p) - u.at(p, -1, 0) - u.at(p, 1, 0) - u.at(p, 0, -1) - u.at(p, 0, 1));
                            return u.at(p) * v.at(p);
                        });
                rho = r.points().sum(p -> {
                    x.set(p, x.at(p) + alpha * u.at(p));
                    r.set(p, r.at(p) - alpha * v.at(p));
                    return r.at(p) * r.at(p);
                });
                u.axpby(1, r, rho / before);
            }
            x.apply(laplacian, v);
            v.axpy(1, r);
            LoopTimer.require(v.min() > 1 - 1e-6 && v.max() < 1 + 1e-6, "cg");
        }));
        free(x, r, u, v);
    }

    /** The radius-2 star of the Parallel Research Kernels, which adds 2 at each point that is clear of the edges. */
    static void star(LoopTimer timer) {
        DoubleGrid in = DoubleGrid.builder(timer.shmem(), SIDE, SIDE).halo(2).build();
        DoubleGrid out = in.like();
        Stencil star = Stencil.of(new double[][] {
            {0, 0, -.125, 0, 0}, {0, 0, -.25, 0, 0}, {-.125, -.25, 0, .25, .125}, {0, 0, .25, 0, 0}, {0, 0, .125, 0, 0}
        });
        in.fill((i, j) -> i + j);
        long[] done = {0};

        timer.report("star", 0, timer.measure(timer.scaled(STEPS), steps -> {
            for (long step = 0; step < steps; step++) {
                in.applyAdd(star, out);
                in.addScalar(1);
            }
            done[0] += steps;
        }));

        for (int i = Math.max(2, out.start(0)); i < Math.min(SIDE - 2, out.end(0)); i++) {
            for (int j = Math.max(2, out.start(1)); j < Math.min(SIDE - 2, out.end(1)); j++) {
                LoopTimer.require(out.getLocal(i, j) == 2.0 * done[0], "star");
            }
        }
        free(in, out);
    }

    private static Stencil fivePoints(double centre, double side) {
        return Stencil.of(new double[][] {{0, side, 0}, {side, centre, side}, {0, side, 0}});
    }

    static void free(Grid... grids) {
        for (Grid grid : grids) {
            grid.free();
        }
    }
}
