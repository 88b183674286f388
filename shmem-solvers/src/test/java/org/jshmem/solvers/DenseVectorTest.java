package org.jshmem.solvers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.jshmem.solvers.TestSystems.filled;
import static org.jshmem.solvers.TestSystems.whole;

import java.nio.file.Path;
import java.util.List;
import java.util.function.LongToDoubleFunction;
import java.util.stream.LongStream;
import org.jshmem.Shmem;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DenseVectorTest {
    @TempDir
    Path folder;

    @ShmemTest(pes = {1, 5})
    void operationsTakeVectorsWithAnyRanges(Shmem shmem) {
        DenseVector y = DenseVector.create(shmem.world(), 23);
        for (DenseVector x : List.of(y.like(), lopsided(shmem.world(), 23))) {
            long start = x.start();
            x.fill(i -> i);
            y.copyFrom(x);
            y.addScalar(1);
            y.axpy(2, x);
            assertHolds(y, i -> 3 * i + 1);
            x.axpby(2, y, -1);
            x.combine(y, (own, other) -> own - other);
            x.scale(2);
            x.swapWith(y);
            assertHolds(x, i -> 3 * i + 1);
            assertHolds(y, i -> 4 * i + 2);
            assertThat(x.start()).isEqualTo(start);
            assertThat(x.dot(y)).isEqualTo(y.dot(x)).isEqualTo((double)
                    LongStream.range(0, 23).map(i -> (3 * i + 1) * (4 * i + 2)).sum());
            assertThat(List.of(x.min(), x.max())).containsExactly(1.0, 67.0);
            assertThat(filled(x, i -> i == 0 ? 1e300 : i == 22 ? -1e300 : 1).sum())
                    .isEqualTo(21);
        }
    }

    @ShmemTest(pes = 3, spml = "shm")
    void aLongVectorMovesInRounds(Shmem shmem) {
        DenseVector even = filled(DenseVector.create(shmem.world(), 3_500_000), i -> i);
        DenseVector moved = lopsided(shmem.world(), even.length());
        moved.copyFrom(even);
        assertThat(LongStream.range(moved.start(), moved.end()).allMatch(i -> moved.getLocal(i) == (double) i))
                .isTrue();
    }

    @Test
    void checkpointsAndNumPyFilesOpenOnAnotherPeCount() {
        Path file = folder.resolve("x.npy");
        Shmem.builder().pes(3).run(shmem -> {
            DenseVector x = filled(lopsided(shmem.world(), 11), i -> i / 3.0);
            x.writeNpy(file);
            shmem.checkpoint(folder.resolve("state")).add("x", x).save(4);
        });
        Shmem.builder().pes(2).run(shmem -> {
            assertHolds(DenseVector.readNpy(shmem.world(), file), i -> i / 3.0);
            DenseVector x = DenseVector.create(shmem.world(), 11);
            assertThat(shmem.checkpoint(folder.resolve("state")).add("x", x).restore())
                    .hasValue(4);
            assertHolds(x, i -> i / 3.0);
            filled(x, _ -> 0).readNpy(file);
            assertHolds(x, i -> i / 3.0);
        });
    }

    @ShmemTest(pes = 2, spml = "shm")
    void wrongUseIsRefused(Shmem shmem) {
        DenseVector x = DenseVector.create(shmem.world(), 4);
        DenseVector empty = DenseVector.create(shmem.world(), 0);
        assertThat(List.of(empty.sum(), empty.min())).containsExactly(0.0, Double.POSITIVE_INFINITY);
        assertThatIllegalArgumentException().isThrownBy(() -> x.axpy(1, empty)).withMessageContaining("has 0");
        assertThatIndexOutOfBoundsException().isThrownBy(() -> x.getLocal(x.end()));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> x.setLocal(x.start() + (1L << 32), 1));
        x.free();
        assertThatIllegalStateException().isThrownBy(x::sum).withMessageContaining("freed");
    }

    /** The last PE holds all but one element. */
    private static DenseVector lopsided(Team team, long length) {
        SparseMatrix.Builder builder = SparseMatrix.builder(team, length, 100);
        for (int j = 0; j < 100; j++) {
            builder.add(1, j, 1);
        }
        return builder.build().newVector();
    }

    private static void assertHolds(DenseVector vector, LongToDoubleFunction expected) {
        assertThat(whole(vector))
                .containsExactly(LongStream.range(0, vector.length())
                        .mapToDouble(expected)
                        .toArray());
    }
}
