package org.jshmem.samples;

import java.nio.file.Path;
import org.jshmem.*;
import org.jshmem.data.*;
import org.jshmem.solvers.*;

/** Solves Poisson's equation by conjugate gradients around a V-cycle, which alone would suit only the sizes 2^k - 1. */
final class Multigrid {
    private static final Stencil LAPLACIAN = Stencil.of(new double[][] {{0, -1, 0}, {-1, 4, -1}, {0, -1, 0}});
    private static final Stencil SPREAD = Stencil.of(new double[][] {{.25, .5, .25}, {.5, 1, .5}, {.25, .5, .25}});

    public static void main(String[] args) {
        ProgramArguments arguments = new ProgramArguments(args, "multigrid [SIZE [NAME]]");
        int size = arguments.getInt(0, 511, 1, 20_000);
        String name = arguments.getString(1, "multigrid");
        Shmem.run(shmem -> {
            DoubleGrid u = DoubleGrid.builder(shmem, size, size).build(), f = u.like();
            f.fill((i, j) -> Math.hypot(i - size / 3.0, j - size / 3.0) < size / 5.0 ? 1 : -0.1);
            var solver = Solver.<DoubleGrid>cg((x, y) -> x.apply(LAPLACIAN, y)).preconditioner(cycle(u));

            var saved = shmem.checkpoint(Path.of(name + "-checkpoint")).add("u", u);
            for (long digits = saved.restore().orElse(1) + 2; digits <= 7; digits += 2) {
                solver.tolerance(Math.pow(0.1, (double) digits)).solve(f, u);
                saved.save(digits);
            }
            u.writePng(Path.of(name + ".png"));
            double peak = u.max() / (size + 1) / (size + 1);
            if (shmem.myPe() == 0) {
                IO.println("multigrid: solved on " + shmem.nPes() + " PEs, " + peak + " at the peak");
            }
            saved.delete();
        });
    }

    /** Smooths by damped Jacobi, solves for the residual on a coarser grid, and smooths again, for symmetry. */
    private static LinearOperator<DoubleGrid> cycle(DoubleGrid level) {
        if (level.size(0) == 1) {
            return (f, u) -> u.points().forEach(p -> u.set(p, f.at(p) / 4));
        }
        DoubleGrid work = level.like(), coarseF = level.coarsened(), coarseU = coarseF.like();
        LinearOperator<DoubleGrid> coarser = cycle(coarseF);
        return (f, u) -> {
            u.points().forEach(p -> u.set(p, f.at(p) / 5));
            u.apply(LAPLACIAN, work);
            work.axpby(1, f, -1);
            work.restrictTo(SPREAD, coarseF);
            coarser.multiply(coarseF, coarseU);
            coarseU.prolongAddTo(SPREAD, u);
            u.apply(LAPLACIAN, work);
            u.points().forEach(p -> u.set(p, u.at(p) + (f.at(p) - work.at(p)) / 5));
        };
    }
}
