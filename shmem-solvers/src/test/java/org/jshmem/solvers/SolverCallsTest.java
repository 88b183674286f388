package org.jshmem.solvers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jshmem.solvers.TestSystems.filled;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.Compare;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.io.TempDir;

/** Each collective call of this module is one call to mismatches and interrupts, and an iteration allocates nothing. */
class SolverCallsTest {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    @TempDir
    Path folder;

    @ShmemTest(pes = 3, spml = "shm")
    void aMismatchIsReportedAsTheProgramsCalls(Shmem shmem) {
        Team team = shmem.world();
        SparseMatrix a = TestSystems.tridiagonal(team, 30, -1, 3, -1);
        DenseVector b = filled(a.newVector(), _ -> 1);
        DenseVector x = b.like();
        Solver<DenseVector> cg = Solver.cg(a);
        assertMismatch(shmem, () -> cg.solve(b, x), () -> cg.tolerance(0.5).solve(b, x), "tolerance of 0.5");
        assertMismatch(shmem, () -> cg.solve(b, x), () -> Solver.gmres(a, 9).solve(b, x), "gmres(9) on matrix 1");
        assertMismatch(shmem, () -> b.dot(x), () -> b.dot(b), "dot(vector 2) of vector 1");
        assertMismatch(shmem, a::transposed, a::jacobi, "transposed() of matrix 1 (30 x 30)");
        assertMismatch(shmem, () -> a.writeMatrixMarket(folder.resolve("a")), team::barrier, "writeMatrixMarket(");
        assertMismatch(
                shmem, SparseMatrix.builder(team, 4, 5)::build, SparseMatrix.builder(team, 5, 4)::build, "4 x 5");
        Runnable product = () -> {
            a.multiply(b, x);
            team.barrier();
        };
        assertMismatch(shmem, product, team::barrier, "multiply(vector 1, vector 2) of matrix 1");
        assertThat(cg.solve(b, x).residual()).isLessThan(1e-8);
    }

    @ShmemTest(pes = 3)
    void aCallThatAnInterruptEndsCanBeMadeAgain(Shmem shmem) {
        Team team = shmem.world();
        SparseMatrix a = TestSystems.matrix(team, 60, 60, TestSystems.springs(60, 0));
        DenseVector b = filled(DenseVector.create(team, 60), i -> i);
        DenseVector x = a.newVector();
        DenseVector product = b.like();
        SparseMatrix.Builder builder = SparseMatrix.builder(team, 1, 1).add(0, 0, 1);
        List<Runnable> calls = List.of(
                () -> assertThat(builder.build().diagonal().sum()).isEqualTo(3),
                () -> Solver.cg(a).solve(b, x),
                () -> a.multiply(x, product),
                () -> x.dot(b),
                a::jacobi);
        SymmetricLongArray go = shmem.mallocLong(1);
        for (int round = 1; round <= calls.size(); round++) {
            if (shmem.myPe() == 0) {
                Thread.currentThread().interrupt();
                assertThatThrownBy(calls.get(round - 1)::run).hasMessageContaining("interrupt");
                assertThat(Thread.interrupted()).isTrue();
                go.atomicSet(0, round, 2);
            } else if (shmem.myPe() == 2) {
                go.waitUntil(0, Compare.EQ, round);
            }
            calls.get(round - 1).run();
        }
        product.axpy(-1, b);
        assertThat(product.dot(product)).isLessThan(1e-10);
    }

    @ShmemTest(pes = 3)
    void anIterationAllocatesNothing(Shmem shmem) {
        SparseMatrix a = TestSystems.matrix(shmem.world(), 500, 500, TestSystems.springs(500, 0));
        for (Solver<DenseVector> solver : List.of(Solver.cg(a), Solver.gmres(a, 4))) {
            for (DenseVector b : List.of(a.newVector(), DenseVector.create(shmem.world(), 500))) {
                b.fill(i -> i);
                long[] allocated = new long[16];
                Solver<DenseVector> watched = solver.preconditioner(a.jacobi())
                        .onIteration((n, _) -> allocated[n] = THREADS.getCurrentThreadAllocatedBytes());
                // Buffers grow and code is compiled at first. An iteration that allocates does so in every solve.
                long bytes = 1;
                for (int tries = 0; tries < 500 && bytes > 0; tries++) {
                    watched.iterate(b, b.like(), 15);
                    bytes = shmem.world().reduce(ReduceOp.MAX, allocated[15] - allocated[5]);
                }
                assertThat(bytes).isZero();
            }
        }
    }

    private static void assertMismatch(Shmem shmem, Runnable onFirstPe, Runnable onOthers, String description) {
        assertThatThrownBy((shmem.myPe() == 0 ? onFirstPe : onOthers)::run)
                .isInstanceOf(CollectiveMismatchException.class)
                .hasMessageContaining(description);
        shmem.barrierAll();
    }
}
