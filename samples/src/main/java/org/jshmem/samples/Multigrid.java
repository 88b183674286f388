package org.jshmem.samples;

import java.nio.file.Path;
import java.time.Duration;
import org.jshmem.*;
import org.jshmem.data.*;
import org.jshmem.solvers.*;

/**
 * Solves Poisson's equation by conjugate gradients, with a multigrid cycle as the preconditioner. The cycle alone would
 * converge only where the size is one less than a power of two; this way every size does.
 */
public final class Multigrid {
    private static final Stencil LAPLACIAN = Stencil.of(new double[][] {{0, -1, 0}, {-1, 4, -1}, {0, -1, 0}});
    private static final Stencil SPREAD = Stencil.of(new double[][] {{.25, .5, .25}, {.5, 1, .5}, {.25, .5, .25}});

    private Multigrid() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            ProgramArguments arguments = new ProgramArguments(args, "multigrid [SIZE [NAME]]");
            int size = arguments.getInt(0, 511, 1, 20_000);
            String name = arguments.getString(1, "multigrid");

            DoubleGrid u = DoubleGrid.builder(shmem, size, size).build(), f = u.like();
            f.fill((i, j) -> Math.hypot(i - size / 3.0, j - size / 3.0) < size / 5.0 ? 1 : -0.1);
            Solver<DoubleGrid> solver = Solver.cg((DoubleGrid x, DoubleGrid y) -> x.apply(LAPLACIAN, y))
                    .preconditioner(cycle(u));

            Checkpoint saved = shmem.checkpoint(Path.of(name + "-checkpoint")).add("u", u);
            long steps = saved.restore().orElse(0);
            for (double residual = 1; !(residual < 1e-7); steps += 10) {
                if (steps > 1000) {
                    throw new IllegalStateException("wrong answer: the residual is still " + residual);
                }
                if (saved.due(Duration.ofSeconds(1))) {
                    saved.save(steps);
                }
                residual = solver.iterate(f, u, 10).residual();
            }
            u.writePng(Path.of(name + ".png"));
            double peak = u.points().max(p -> Math.abs(u.at(p))) / (size + 1) / (size + 1);
            if (shmem.myPe() == 0) {
                IO.println("multigrid: " + steps + " cycles on " + shmem.nPes() + " PEs, correct, " + peak
                        + " at the peak");
            }
            saved.delete();
        });
    }

    /** One V-cycle on grids like this one. It is symmetric, as conjugate gradients need. */
    private static LinearOperator<DoubleGrid> cycle(DoubleGrid level) {
        if (level.size(0) == 1) {
            return (f, u) -> u.points().forEach(p -> u.set(p, f.at(p) / 4));
        }
        DoubleGrid residual = level.like(), coarseF = level.coarsened(), coarseU = coarseF.like();
        LinearOperator<DoubleGrid> coarser = cycle(coarseF);
        return (f, u) -> {
            u.points().forEach(p -> u.set(p, 0));
            smooth(u, f, 0);
            u.points().withHalos(u).forEach(p -> residual.set(p, f.at(p) + around(u, p) - 4 * u.at(p)));
            residual.restrictTo(SPREAD, coarseF);
            coarser.multiply(coarseF, coarseU);
            coarseU.prolongAddTo(SPREAD, u);
            smooth(u, f, 1);
        };
    }

    /** A red-black sweep of Gauss-Seidel. */
    private static void smooth(DoubleGrid u, DoubleGrid f, int first) {
        for (int colour : new int[] {first, 1 - first}) {
            u.points().withHalos(u).colour(colour).forEach(p -> u.set(p, (f.at(p) + around(u, p)) / 4));
        }
    }

    private static double around(DoubleGrid u, GridPoint p) {
        return u.at(p, -1, 0) + u.at(p, 1, 0) + u.at(p, 0, -1) + u.at(p, 0, 1);
    }
}
