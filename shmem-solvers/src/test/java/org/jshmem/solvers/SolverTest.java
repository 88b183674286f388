package org.jshmem.solvers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;
import static org.jshmem.solvers.TestSystems.diagonal;
import static org.jshmem.solvers.TestSystems.filled;
import static org.jshmem.solvers.TestSystems.matrix;
import static org.jshmem.solvers.TestSystems.springs;
import static org.jshmem.solvers.TestSystems.tridiagonal;
import static org.jshmem.solvers.TestSystems.whole;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jshmem.Shmem;
import org.jshmem.Team;
import org.jshmem.data.DistributedVector;
import org.jshmem.data.DoubleGrid;
import org.jshmem.data.FloatGrid;
import org.jshmem.data.Stencil;
import org.jshmem.junit.ShmemTest;
import org.jshmem.solvers.LocalRows.MatrixEntry;
import org.jshmem.solvers.NotConvergedException.Reason;
import org.jshmem.solvers.Solver.Result;
import org.junit.jupiter.api.Test;

class SolverTest {
    private static final Stencil LAPLACE = Stencil.of(new double[][] {{0, -1, 0}, {-1, 4, -1}, {0, -1, 0}});

    @Test
    void takesTheSameIterationsToTheSameBitsOnAnyPeCount() {
        TestSystems.assertSameOnAnyPeCount(team -> {
            StringBuilder trace = new StringBuilder();
            for (int size : new int[] {4, 300}) {
                SparseMatrix a = matrix(team, size, size, springs(size, 0));
                SparseMatrix drifting = matrix(team, size, size, springs(size, 0.05));
                DenseVector b = filled(DenseVector.create(team, size), i -> i % 3);
                trace.append(solved(Solver.cg(a).preconditioner(a.jacobi()), b, a.newVector()));
                trace.append(solved(Solver.gmres(drifting, 20).preconditioner(drifting.jacobi()), b, b.like()));
            }
            DoubleGrid b = DoubleGrid.builder(team, 9, 3).build();
            DoubleGrid x = b.like();
            b.fill((i, j) -> i - j);
            trace.append(Solver.cg((DoubleGrid u, DoubleGrid v) -> u.apply(LAPLACE, v))
                    .solve(b, x));
            return trace + " " + x.dot(b);
        });
    }

    @ShmemTest(pes = 3)
    @SuppressWarnings("UnnecessaryMethodReference") // It hides that the operator is a matrix.
    void theResidualIsTheTrueOneAndFusedStepsChangeNoBit(Shmem shmem) {
        SparseMatrix a = matrix(shmem.world(), 7000, 7000, springs(7000, 0));
        LinearOperator<DenseVector> jacobi = a.jacobi();
        DenseVector b = filled(a.newVector(), i -> i % 5 - 1);
        DenseVector x = b.like();
        DenseVector r = b.like();
        for (Solver<DenseVector> solver : both(a)) {
            Result result = solver.preconditioner(jacobi).solve(b, filled(x, _ -> 0));
            a.multiply(x, r);
            r.axpby(1, b, -1);
            assertThat(result.residual())
                    .isEqualTo(Math.sqrt(r.dot(r)) / Math.sqrt(b.dot(b)))
                    .isBetween(1e-10, 1e-8);
            assertThat(solver.solve(b, x)).isEqualTo(new Result(0, result.residual()));
        }
        assertThat(solved(Solver.cg(a).preconditioner(jacobi), b, b.like()))
                .isEqualTo(solved(Solver.<DenseVector>cg(a::multiply).preconditioner(jacobi::multiply), b, b.like()));
    }

    @ShmemTest(pes = 2, spml = "shm")
    void solvesAtAnyScaleAndOfEitherSign(Shmem shmem) {
        double[][] scales = {{1, 1}, {-1, 1}, {1, 1e-300}, {1, 1e300}, {1e300, 1}, {-1e-300, 1e-200}, {1e200, 1e200}};
        for (double[] scale : scales) {
            SparseMatrix a = tridiagonal(shmem.world(), 40, -scale[0], 3 * scale[0], -scale[0]);
            DenseVector b = filled(a.newVector(), i -> (i == 0 || i == 39 ? 2 : 1) * scale[1]);
            for (Solver<DenseVector> plain : both(a)) {
                for (Solver<DenseVector> solver : List.of(plain, plain.preconditioner(a.jacobi()))) {
                    DenseVector x = b.like();
                    assertThat(solver.solve(b, x).iterations()).isBetween(10, 30);
                    x.scale(scale[0] / scale[1]);
                    assertThat(List.of(x.min(), x.max())).allMatch(value -> Math.abs(value - 1) < 1e-7);
                }
            }
        }
    }

    @ShmemTest(pes = 2, spml = "shm")
    void gmresKeepsItsBasisOrthogonalOnAnIllConditionedSystem(Shmem shmem) {
        SparseMatrix a = diagonal(
                shmem.world(),
                IntStream.range(0, 120).mapToDouble(i -> Math.pow(-1.2, i)).toArray());
        DenseVector b = filled(a.newVector(), _ -> 1);
        assertThat(Solver.gmres(a, Integer.MAX_VALUE)
                        .tolerance(1e-5)
                        .solve(b, b.like())
                        .iterations())
                .isLessThanOrEqualTo(120);
    }

    @ShmemTest(pes = 3, spml = "shm")
    void saysWhyItDidNotConverge(Shmem shmem) {
        Team team = shmem.world();
        SparseMatrix a = matrix(team, 50, 50, springs(50, 0));
        DenseVector b = filled(a.newVector(), i -> 1.0 / (i + 1));
        for (Solver<DenseVector> solver : both(a)) {
            DenseVector last = b.like();
            DenseVector fifth = b.like();
            NotConvergedException limit = failure(solver.maxIterations(5), b, last, Reason.LIMIT, "maxIterations");
            assertThat(solver.iterate(b, fifth, 5)).isEqualTo(new Result(5, limit.residual()));
            assertThat(whole(last)).isEqualTo(whole(fifth));
            assertThat(failure(solver.tolerance(1e-30), b, last, Reason.STALL, "stalled")
                            .residual())
                    .isLessThan(1e-12);
            for (double bad : new double[] {Double.NaN, Double.POSITIVE_INFINITY}) {
                failure(solver, filled(b.like(), i -> i == 49 ? bad : 1), b.like(), Reason.NOT_FINITE, "NaN");
                failure(solver, b, filled(b.like(), i -> i == 49 ? bad : 1), Reason.NOT_FINITE, "NaN");
            }
            AtomicInteger calls = new AtomicInteger();
            LinearOperator<DenseVector> failing = (r, z) -> {
                z.copyFrom(r);
                z.scale(calls.incrementAndGet() > 3 ? Double.NaN : 1);
            };
            failure(solver.preconditioner(failing), b, filled(last, _ -> 0), Reason.NOT_FINITE, "NaN");
            assertThat(last.sum()).isFinite();
        }

        DenseVector ones = filled(DenseVector.create(team, 3), _ -> 1);
        failure(Solver.cg(diagonal(team, 1, -3, 4)), ones, ones.like(), Reason.BREAKDOWN, "Solver.gmres");
        for (SparseMatrix singular : List.of(diagonal(team, 0, 0, 0), diagonal(team, 1, 0, 1))) {
            for (Solver<DenseVector> solver : both(singular)) {
                failure(solver, ones, ones.like(), Reason.BREAKDOWN, "singular");
            }
        }
        SparseMatrix shift = matrix(
                team, 3, 3, List.of(new MatrixEntry(1, 0, 1), new MatrixEntry(2, 1, 1), new MatrixEntry(0, 2, 1)));
        DenseVector first = filled(ones.like(), i -> i == 0 ? 1 : 0);
        failure(Solver.gmres(shift, 2), first, ones.like(), Reason.STALL, "longer restart");
        assertThat(Solver.gmres(shift, 3).solve(first, ones.like())).isEqualTo(new Result(3, 0));
    }

    @ShmemTest(pes = 2, spml = "shm")
    void aSingularSystemIsSolvedOnlyIfItHasASolution(Shmem shmem) {
        DoubleGrid b = DoubleGrid.builder(shmem, 8, 6).periodic(true, true).build();
        for (Solver<DoubleGrid> solver : both((DoubleGrid u, DoubleGrid v) -> u.apply(LAPLACE, v))) {
            b.fill((i, j) -> i * j - 3.5 * 2.5);
            assertThat(solver.solve(b, b.like()).residual()).isLessThan(1e-8);
            b.addScalar(1);
            assertThrows(NotConvergedException.class, () -> solver.solve(b, b.like()));
        }
    }

    @ShmemTest(pes = 2, spml = "shm")
    void iterateIgnoresTheToleranceAndAZeroRightSideClearsX(Shmem shmem) {
        SparseMatrix a = tridiagonal(shmem.world(), 200, -1, 2.1, -1);
        DenseVector b = filled(a.newVector(), i -> i);
        for (Solver<DenseVector> solver : both(a)) {
            List<Integer> seen = new ArrayList<>();
            Solver<DenseVector> loose = solver.tolerance(0.5).maxIterations(1).onIteration((n, _) -> seen.add(n));
            assertThat(loose.iterate(b, b.like(), 150).iterations()).isEqualTo(150);
            assertThat(seen).isEqualTo(IntStream.rangeClosed(1, 150).boxed().toList());
            assertThat(solver.iterate(b, b.like(), 0)).isEqualTo(new Result(0, 1));
            DenseVector x = filled(b.like(), _ -> Double.NaN);
            assertThat(solver.solve(b.like(), x)).isEqualTo(new Result(0, 0));
            assertThat(whole(x)).containsOnly(0);
            assertThatIllegalArgumentException().isThrownBy(() -> solver.solve(b, b));
        }
        for (Solver<DenseVector> solver : both((DenseVector x, DenseVector y) -> y.copyFrom(x))) {
            Result result = solver.iterate(b, b.like(), 10);
            assertThat(result.iterations()).isEqualTo(1);
            assertThat(result.residual()).isLessThan(1e-15);
        }
    }

    @ShmemTest(pes = 3, spml = "shm")
    void solvesOnGridsAndIgnoresTheirBoundaries(Shmem shmem) {
        DoubleGrid b = DoubleGrid.builder(shmem, 12, 9).build();
        DoubleGrid.Function2d wanted = (i, j) -> i * (j - 4);
        DoubleGrid solution = b.like();
        solution.fill(wanted);
        solution.apply(LAPLACE, b);
        for (Solver<DoubleGrid> solver : both((DoubleGrid u, DoubleGrid v) -> u.apply(LAPLACE, v))) {
            DoubleGrid x = b.like();
            x.fillBoundary((_, _) -> 100);
            solver.solve(b, x);
            x.axpy(-1, solution);
            assertThat(x.dot(x)).isCloseTo(0, within(1e-10));
        }
        FloatGrid floats = FloatGrid.builder(shmem, 30, 30).build();
        floats.addScalar(1e-30);
        for (Solver<FloatGrid> solver : both((FloatGrid u, FloatGrid v) -> u.apply(LAPLACE, v))) {
            assertThat(solver.solve(floats, floats.like()).residual()).isBetween(1e-6, 1e-4);
        }
    }

    private static <V extends DistributedVector<V>> List<Solver<V>> both(LinearOperator<V> operator) {
        return List.of(Solver.cg(operator), Solver.gmres(operator, 30));
    }

    private static String solved(Solver<DenseVector> solver, DenseVector b, DenseVector x) {
        List<Double> estimates = new ArrayList<>();
        Result result =
                solver.onIteration((_, residual) -> estimates.add(residual)).solve(b, x);
        assertThat(estimates).hasSize(result.iterations()).isNotEmpty();
        assertThat(estimates.getLast()).isCloseTo(result.residual(), within(1e-11));
        return result + " " + estimates + Arrays.toString(whole(x));
    }

    private static NotConvergedException failure(
            Solver<DenseVector> solver, DenseVector b, DenseVector x, Reason reason, String advice) {
        NotConvergedException thrown = assertThrows(NotConvergedException.class, () -> solver.solve(b, x));
        assertThat(thrown).hasMessageContaining(advice);
        assertThat(thrown.reason()).as(thrown.getMessage()).isEqualTo(reason);
        return thrown;
    }
}
