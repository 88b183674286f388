package org.jshmem.solvers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.Shmem;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** SciPy writes Matrix Market files of every kind, a job copies and multiplies each, and SciPy judges the results. */
@Tag("slow")
class SciPyTest {
    private static final Path PYTHON = Path.of("/usr/bin/python3");
    private static final int FILES = 14;

    private static final String WRITE = """
            import itertools, numpy, scipy.io, scipy.sparse
            random = numpy.random.default_rng(1)
            kinds = itertools.product([True, False], ["real", "integer", "pattern"], [0, 1, -1])
            kinds = [(sparse, field, sign) for sparse, field, sign in kinds if field != "pattern" or sparse and sign >= 0]
            for n, (sparse, field, sign) in enumerate(kinds):
                shape = (37, 37 if sign else 23)
                a = random.normal(size=shape) * 10.0 ** random.integers(-9, 9, shape) * (random.random(shape) < .2)
                a = a.astype(int) if field == "integer" else a
                a = a + sign * a.T if sign else a
                scipy.io.mmwrite("%d.mtx" % n, scipy.sparse.coo_matrix(a) if sparse else a, field=field, precision=17,
                                 symmetry=["general", "symmetric", "skew-symmetric"][sign])
            """;

    private static final String JUDGE = """
            import glob, numpy, scipy.io, scipy.sparse
            names = glob.glob("*.mtx")
            for name in names:
                a = scipy.sparse.csr_matrix(scipy.io.mmread(name), dtype=float)
                copy = scipy.io.mmread(name + ".copy")
                assert a.shape == copy.shape and a.nnz == copy.nnz > 0 and (a != copy).nnz == 0, name
                x = 1 / (1 + numpy.arange(a.shape[1]))
                assert (abs(numpy.load(name + ".npy") - a @ x) <= 1e-14 * (abs(a) @ x)).all(), name
            print(len(names))
            """;

    @TempDir
    Path folder;

    @Test
    void readsWhatSciPyWritesAndWritesWhatSciPyReads() throws Exception {
        assumeTrue(Files.isExecutable(PYTHON) && python("import scipy").isEmpty(), "needs Debian's python3-scipy");
        assertThat(python(WRITE)).isEmpty();
        Shmem.builder().pes(3).run(shmem -> {
            for (int n = 0; n < FILES; n++) {
                SparseMatrix a = SparseMatrix.readMatrixMarket(shmem.world(), folder.resolve(n + ".mtx"));
                a.writeMatrixMarket(folder.resolve(n + ".mtx.copy"));
                DenseVector y = a.newVector();
                a.multiply(TestSystems.filled(a.newInputVector(), i -> 1.0 / (1 + i)), y);
                y.writeNpy(folder.resolve(n + ".mtx.npy"));
            }
        });
        assertThat(python(JUDGE)).isEqualTo("" + FILES);
    }

    private String python(String script) throws IOException, InterruptedException {
        Path output = folder.resolve("output");
        Process process = new ProcessBuilder(PYTHON.toString(), "-c", script)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            process.waitFor();
        } finally {
            process.destroyForcibly();
        }
        return Files.readString(output).strip();
    }
}
