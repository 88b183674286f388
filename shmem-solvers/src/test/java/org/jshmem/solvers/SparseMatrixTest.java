package org.jshmem.solvers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.jshmem.solvers.TestSystems.dense;
import static org.jshmem.solvers.TestSystems.filled;
import static org.jshmem.solvers.TestSystems.matrix;
import static org.jshmem.solvers.TestSystems.whole;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.jshmem.Shmem;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;
import org.jshmem.solvers.LocalRows.MatrixEntry;
import org.junit.jupiter.api.io.TempDir;

class SparseMatrixTest {
    @TempDir
    Path folder;

    @ShmemTest(pes = {1, 3})
    void aProductAddsEachRowsRoundedProductsInColumnOrder(Shmem shmem) {
        Team team = shmem.world();
        for (int[] shape : new int[][] {{0, 0}, {1, 1}, {2, 9}, {40, 3}, {9000, 9000}, {2500, 7001}}) {
            int rows = shape[0];
            int columns = shape[1];
            List<MatrixEntry> entries = scatteredBand(rows, columns);
            Map<Long, BigDecimal> places = new TreeMap<>();
            entries.forEach(
                    e -> places.merge(e.row() * columns + e.column(), new BigDecimal(e.value()), BigDecimal::add));
            double[] expected = new double[rows];
            double[] transposed = new double[columns];
            places.forEach((place, sum) -> {
                expected[(int) (place / columns)] += sum.doubleValue() * element(place % columns);
                transposed[(int) (place % columns)] += sum.doubleValue() * element(place / columns);
            });

            SparseMatrix a = matrix(team, rows, columns, entries);
            assertThat(a.nonZeros()).isEqualTo(places.size());
            for (DenseVector x : List.of(a.newInputVector(), DenseVector.create(team, columns))) {
                for (DenseVector y : List.of(a.newVector(), DenseVector.create(team, rows))) {
                    a.multiply(filled(x, SparseMatrixTest::element), filled(y, _ -> Double.NaN));
                    assertArrayEquals(expected, whole(y));
                }
            }
            DenseVector y = a.newInputVector();
            a.transposed().multiply(filled(a.newVector(), SparseMatrixTest::element), y);
            assertArrayEquals(transposed, whole(y));
        }
    }

    @ShmemTest(
            pes = {1, 5},
            spml = "shm")
    void entriesAtOnePlaceAreAddedExactly(Shmem shmem) {
        double max = Double.MAX_VALUE;
        double[][] terms = {{1e300, 1, -1e300, 1e-300, -1}, {max, max, -max}, {1, 0x1p-53, 0x1p-200}, {0.1}, {max, -max}
        };
        int[] copies = {1, 1, 1, 10_000, 300};
        List<MatrixEntry> entries = new ArrayList<>();
        for (int i = 0; i < terms.length; i++) {
            for (int n = 0; n < copies[i] * terms[i].length; n++) {
                entries.add(new MatrixEntry(i, i, terms[i][n % terms[i].length]));
            }
        }
        SparseMatrix a = matrix(shmem.world(), 5, 5, entries);
        assertThat(whole(a.diagonal())).containsExactly(1e-300, max, Math.nextUp(1.0), 1000, 0);
        assertThat(a.localNonZeros()).isEqualTo(5 / shmem.nPes());
    }

    @ShmemTest(pes = 7, spml = "shm")
    void hugeRowsAndRepeatsLeaveTheEntriesEvenToWithinTheLongestRow(Shmem shmem) {
        SparseMatrix.Builder builder = SparseMatrix.builder(shmem.world(), 5000, 5000);
        for (int i = 0; i < 5000 && shmem.myPe() == 3; i++) {
            for (int j = 0; j < 1000 / (i + 1) + i % 2; j++) {
                builder.add(i, j, 1);
            }
            builder.add(4000, 0, 1);
        }
        SparseMatrix a = builder.build();
        assertThat(Math.abs(a.localNonZeros() - a.nonZeros() / 7)).isLessThanOrEqualTo(1000);
    }

    @ShmemTest(pes = 3, spml = "shm")
    void emptyRowsAreSharedOutToo(Shmem shmem) {
        SparseMatrix a = matrix(shmem.world(), 900, 900, List.of());
        DenseVector y = filled(a.newVector(), _ -> 1);
        a.multiply(filled(y.like(), _ -> Double.NaN), y);
        assertThat(y.end() - y.start()).isEqualTo(300);
        assertThat(whole(y)).containsOnly(0);
    }

    @ShmemTest(pes = 3, spml = "shm")
    void indicesAreLongs(Shmem shmem) throws IOException {
        List<MatrixEntry> entries = List.of(
                new MatrixEntry(1, 4_999_999_999L, 1),
                new MatrixEntry(1, 1L << 31, 2),
                new MatrixEntry(0, 1L << 32, 3));
        Path path = folder.resolve("wide.mtx");
        matrix(shmem.world(), 2, 5_000_000_000L, entries).writeMatrixMarket(path);
        assertThat(Files.readAllLines(path))
                .endsWith("2 5000000000 3", "1 4294967297 3.0", "2 2147483649 2.0", "2 5000000000 1.0");
        assertThatIllegalArgumentException()
                .isThrownBy(SparseMatrix.builder(shmem.world(), Long.MAX_VALUE, 1)::build)
                .withMessageContaining("Use more PEs");
    }

    @ShmemTest(pes = 3, spml = "shm")
    void jacobiDividesByTheDiagonalAndRefusesAZero(Shmem shmem) {
        Team team = shmem.world();
        SparseMatrix a = matrix(team, 30, 30, TestSystems.springs(30, 0));
        double[][] rows = dense(a);
        DenseVector y = DenseVector.create(team, 30);
        a.jacobi().multiply(filled(y.like(), i -> i + 1), y);
        double[] quotients = whole(y);
        for (int i = 0; i < 30; i++) {
            assertThat(quotients[i]).isEqualTo((i + 1) / rows[i][i]);
        }
        SparseMatrix gap = matrix(team, 3, 3, List.of(new MatrixEntry(0, 0, 1), new MatrixEntry(1, 2, 1)));
        assertThatIllegalStateException().isThrownBy(gap::jacobi).withMessageContaining("zero there in row 1");
        assertThat(whole(matrix(team, 5, 2, List.of(new MatrixEntry(1, 1, 7), new MatrixEntry(4, 0, 1)))
                        .diagonal()))
                .containsExactly(0, 7);
    }

    @ShmemTest(pes = 2, spml = "shm")
    void wrongUseIsRefused(Shmem shmem) {
        SparseMatrix.Builder builder = SparseMatrix.builder(shmem.world(), 3, 3);
        assertThatIndexOutOfBoundsException().isThrownBy(() -> builder.add(3, 0, 1));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> builder.add(0, -1, 1));
        SparseMatrix a = builder.build();
        assertThatIllegalStateException().isThrownBy(() -> builder.add(0, 0, 1));
        DenseVector x = a.newVector();
        DenseVector longer = DenseVector.create(shmem.world(), 4);
        DenseVector foreign = DenseVector.create(shmem.world().split(0, 0), 3);
        assertThatIllegalArgumentException().isThrownBy(() -> a.multiply(x, x)).withMessageContaining("same vector");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> a.multiply(longer, x))
                .withMessageContaining("has 4");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> a.multiply(x, foreign))
                .withMessageContaining("team");
        a.free();
        assertThatIllegalStateException()
                .isThrownBy(() -> a.multiply(x, x.like()))
                .withMessageContaining("freed");
    }

    private static double element(long i) {
        return StrictMath.sin((double) i) * (1 + i % 5 * 1000);
    }

    /** Rows of many lengths near the diagonal, with repeats, empty rows, and a few rows that reach everywhere. */
    private static List<MatrixEntry> scatteredBand(int rows, int columns) {
        Random random = new Random(rows);
        List<MatrixEntry> entries = new ArrayList<>();
        for (long i = 0; i < rows; i++) {
            boolean far = i < 3;
            for (int n = far ? 200 : i > 3000 && i < 5200 ? 0 : random.nextInt(12); n > 0; n--) {
                long near = Math.clamp(i * columns / rows + random.nextInt(-8, 8), 0, columns - 1);
                entries.add(new MatrixEntry(i, far ? random.nextInt(columns) : near, random.nextGaussian()));
            }
        }
        return entries;
    }
}
