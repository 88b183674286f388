package org.jshmem.solvers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jshmem.solvers.TestSystems.dense;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.junit.ShmemTest;
import org.jshmem.solvers.LocalRows.MatrixEntry;
import org.junit.jupiter.api.io.TempDir;

class MatrixMarketTest {
    private static final String BANNER = "%%MatrixMarket matrix ";
    private static final String GENERAL = BANNER + "coordinate real general\n";

    @TempDir
    Path folder;

    @ShmemTest(
            pes = {1, 5},
            spml = "shm")
    void readsEveryFormAndStorage(Shmem shmem) throws IOException {
        assertReads(shmem, GENERAL + "2 3 3\n2 3 .5\n1 1 1\n2 3 2.\n", 2, new double[][] {{1, 0, 0}, {0, 0, 2.5}});
        assertReads(shmem, GENERAL + "1 2 0", 0, new double[][] {{0, 0}});
        assertReads(
                shmem, BANNER + "coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n", 3, new double[][] {{0, 1}, {1, 1}});
        assertReads(
                shmem, BANNER + "coordinate integer skew-symmetric\n2 2 1\n2 1 7\n", 2, new double[][] {{0, -7}, {7, 0}
                });
        assertReads(
                shmem, BANNER + "array real general\n2 3\n1\n2\n3\n0\n5\n6\n", 5, new double[][] {{1, 3, 5}, {2, 0, 6}
                });
        assertReads(shmem, BANNER + "array integer symmetric\n3 3\n1\n2\n3\n4\n5\n6", 9, new double[][] {
            {1, 2, 3}, {2, 4, 5}, {3, 5, 6}
        });
        assertReads(shmem, BANNER + "array real skew-symmetric\n3 3\n1\n2\n3\n", 6, new double[][] {
            {0, -1, -2}, {1, 0, -3}, {2, 3, 0}
        });
    }

    @ShmemTest(pes = 3, spml = "shm")
    void readsFilesAsPeopleSaveThem(Shmem shmem) throws IOException {
        String text =
                "\u00ef\u00bb\u00bf%%matrixmarket\tMATRIX Coordinate Real GENERAL \n% M\u00fcller" + "!".repeat(99_999)
                        + "\n\n  2\t2  4\n \t\n1 1 1.5D+2\n% between\n+1 02 -25d-1 % after\n2 1 1.0-100\n2 2 +1E3\n\n";
        for (String end : List.of("\n", "\r\n", "\r")) {
            assertReads(shmem, text.replace("\n", end), 4, new double[][] {{150, -2.5}, {1e-100, 1000}});
        }
    }

    @ShmemTest(pes = 3, spml = "shm")
    void refusesAMistakeOnAllPesWithItsLine(Shmem shmem) throws IOException {
        String start = GENERAL + "% comment\r\n2 2 31\n" + "1 1 1\r\n\n".repeat(30);
        String[][] cases = {
            {"", "it is empty"},
            {"2 2 1\n1 1 1\n", "line 1: a Matrix Market file starts"},
            {BANNER + "coordinate complex general\n1 1 1\n1 1 1 1\n", "line 1: the matrix is complex"},
            {BANNER + "coordinate real upper\n1 1 0\n", "line 1: 'upper' should be general or"},
            {BANNER + "array pattern general\n1 1\n", "line 1: a pattern needs"},
            {BANNER + "array real symmetric\n1 2\n", "line 2: a symmetric"},
            {BANNER + "array real general\n1000000 1000000\n1\n", "line 2: it promises 1000000000000 entries"},
            {BANNER + "array integer general\n1 1\n1.5\n", "line 3: '1.5' is not an integer"},
            {BANNER + "coordinate real skew-symmetric\n1 1 1\n1 1 1\n", "line 3: a skew-symmetric"},
            {GENERAL + "% only\n", "line 2: the file ends here"},
            {GENERAL + "2 -2 0\n", "line 2: a matrix cannot have -2 columns"},
            {GENERAL + "1000000000000 1 1\n1 1 1\n", "line 2: it promises 1000000000000 rows"},
            {GENERAL + "2 2 99999999999999999999\n", "line 2: '99999999999999999999' is not a number of entries"},
            {start, "line 3 promises 31 entries, but the file ends at line 63, after 30"},
            {start + "1 1 1\n2 2 2\n", "line 65: this is entry 32"},
            {start + "0 1 1\n", "line 64: 0 is out of range for a row"},
            {start + "1 3 1\n", "line 64: 3 is out of range for a column"},
            {start + "1.5 1 1\n", "line 64: '1.5' is not a row"},
            {start + "1 1\n", "line 64: it should have a row, a column and a value"},
            {start + "1 1 1 1\n", "line 64: it should have"},
            {start + "1 1 1,5\n", "line 64: '1,5' is not a number"},
            {start + "1 1 1.5f\n", "line 64: '1.5f' is not a number"},
            {start + "1 1 1e999\n", "line 64: the number '1e999' is too large"},
            {start + "1 1 0." + "1".repeat(5000) + "\n", "line 64: it has a field of more than 4096 bytes"}
        };
        for (String[] refused : cases) {
            assertThatThrownBy(() -> read(shmem, refused[0]))
                    .isInstanceOf(ShmemException.class)
                    .hasMessageContaining(refused[1]);
        }
    }

    @ShmemTest(pes = 3)
    void writingLosesNoBit(Shmem shmem) {
        List<MatrixEntry> entries = new ArrayList<>();
        Random random = new Random(1);
        double[] special = {-0.0, Double.MIN_VALUE, Double.MAX_VALUE, Double.NEGATIVE_INFINITY, Double.NaN};
        for (int i = 0; i < 500; i++) {
            entries.add(new MatrixEntry(
                    i, i, i < special.length ? special[i] : Double.longBitsToDouble(random.nextLong())));
        }
        Path path = folder.resolve("a.mtx");
        TestSystems.matrix(shmem.world(), 500, 501, entries).writeMatrixMarket(path);
        SparseMatrix read = SparseMatrix.readMatrixMarket(shmem.world(), path);
        assertThat(List.of(read.rows(), read.columns(), read.nonZeros())).containsExactly(500L, 501L, 500L);
        assertThat(TestSystems.whole(read.diagonal()))
                .isEqualTo(entries.stream().mapToDouble(MatrixEntry::value).toArray());
    }

    private void assertReads(Shmem shmem, String text, long nonZeros, double[][] expected) throws IOException {
        SparseMatrix a = read(shmem, text);
        assertThat(a.nonZeros()).isEqualTo(nonZeros);
        assertThat(dense(a)).isDeepEqualTo(expected);
    }

    /** Each character of the text stands for one byte. */
    private SparseMatrix read(Shmem shmem, String text) throws IOException {
        Path path = folder.resolve("a.mtx");
        if (shmem.myPe() == 0) {
            Files.writeString(path, text, ISO_8859_1);
        }
        return SparseMatrix.readMatrixMarket(shmem.world(), path);
    }
}
