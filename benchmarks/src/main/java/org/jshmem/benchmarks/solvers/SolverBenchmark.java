package org.jshmem.benchmarks.solvers;

import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jshmem.Team;
import org.jshmem.benchmarks.LoopTimer;
import org.jshmem.benchmarks.LoopTimer.Measurement;
import org.jshmem.solvers.DenseVector;
import org.jshmem.solvers.Solver;
import org.jshmem.solvers.SparseMatrix;

/** What {@code jshmem bench solvers} can run. Each times itself and checks its result. */
public enum SolverBenchmark {
    /** One product with a seven-point Laplacian, stored as any other matrix is. */
    PRODUCT,
    /** One product with rows of 1 to 13 entries, at scattered places. */
    IRREGULAR,
    /** One iteration on the Laplacian, with the Jacobi preconditioner. */
    PCG,
    GMRES,
    /** For each entry of the irregular matrix, whose rows the PEs take in turn, from the last. */
    ASSEMBLE,
    /** For each entry of the irregular matrix's Matrix Market file. */
    READ;

    private static final int SIDE = 100;
    private static final int STEPS = 60;

    /** Collective. */
    public void run(LoopTimer timer) {
        Team team = timer.shmem().world();
        int rows = timer.scaled(SIDE * SIDE * SIDE);
        Measurement figure =
                switch (this) {
                    case PRODUCT -> product(timer, laplacian(team, rows));
                    case IRREGULAR -> product(timer, irregular(team, rows));
                    case PCG -> iterations(timer, laplacian(team, rows), Solver::cg);
                    case GMRES -> iterations(timer, laplacian(team, rows), a -> Solver.gmres(a, 30));
                    case ASSEMBLE -> making(timer, irregular(team, rows), () -> irregular(team, rows));
                    case READ -> reading(timer, irregular(team, rows));
                };
        timer.report(toString(), 0, figure);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    private Measurement product(LoopTimer timer, SparseMatrix a) {
        DenseVector ones = a.newVector();
        DenseVector sums = a.newVector();
        ones.addScalar(1);
        Measurement figure = timer.measure(STEPS, steps -> {
            for (long step = 0; step < steps; step++) {
                a.multiply(ones, sums);
            }
        });
        long expected = this == PRODUCT ? 7 * a.rows() - a.nonZeros() : a.nonZeros();
        LoopTimer.require(sums.sum() == (double) expected, toString());
        return figure;
    }

    private Measurement iterations(
            LoopTimer timer, SparseMatrix a, Function<SparseMatrix, Solver<DenseVector>> method) {
        DenseVector b = a.newVector();
        DenseVector x = a.newVector();
        b.addScalar(1);
        double[] estimate = {0};
        Solver<DenseVector> solver =
                method.apply(a).preconditioner(a.jacobi()).onIteration((_, residual) -> estimate[0] = residual);
        return timer.measure(STEPS, steps -> {
            x.fill(_ -> 0);
            LoopTimer.require(Math.abs(solver.iterate(b, x, (int) steps).residual() - estimate[0]) < 1e-9, toString());
        });
    }

    private Measurement reading(LoopTimer timer, SparseMatrix a) {
        Team team = a.team();
        Path file = Path.of("jshmem-bench-" + team.broadcastLong(System.nanoTime(), 0) + ".mtx");
        a.writeMatrixMarket(file);
        file.toFile().deleteOnExit();
        return making(timer, a, () -> SparseMatrix.readMatrixMarket(team, file));
    }

    private Measurement making(LoopTimer timer, SparseMatrix a, Supplier<SparseMatrix> maker) {
        Measurement whole =
                timer.measure(1, _ -> LoopTimer.require(maker.get().nonZeros() == a.nonZeros(), toString()));
        return new Measurement(whole.nanos() / a.nonZeros(), whole.allocatedBytes() / a.nonZeros());
    }

    private static SparseMatrix laplacian(Team team, int rows) {
        SparseMatrix.Builder builder = SparseMatrix.builder(team, rows, rows);
        ownRows(team, rows).forEach(row -> {
            builder.add(row, row, 6);
            for (long stride = 1; stride < rows; stride *= SIDE) {
                if (row / stride % SIDE > 0) {
                    builder.add(row, row - stride, -1).add(row - stride, row, -1);
                }
            }
        });
        return builder.build();
    }

    private static SparseMatrix irregular(Team team, int rows) {
        SparseMatrix.Builder builder = SparseMatrix.builder(team, rows, rows);
        ownRows(team, rows).forEach(row -> {
            for (long n = 0, column = row - 5000; n <= scramble(row) % 13 && n < rows; n++) {
                column += 1 + scramble(13 * row + n) % Math.clamp(rows / 13, 1, 1400);
                builder.add(row, Math.floorMod(column, rows), 1);
            }
        });
        return builder.build();
    }

    private static LongStream ownRows(Team team, int rows) {
        return LongStream.iterate(rows - 1L - team.myPe(), row -> row >= 0, row -> row - team.nPes());
    }

    private static long scramble(long n) {
        n = (n + 1) * 0x9e3779b97f4a7c15L;
        return ((n ^ (n >>> 32)) * 0x9e3779b97f4a7c15L) >>> 33;
    }
}
