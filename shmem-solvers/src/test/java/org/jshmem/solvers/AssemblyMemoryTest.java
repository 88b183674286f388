package org.jshmem.solvers;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.Shmem;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class AssemblyMemoryTest {
    private static final int ROWS = 300_000;
    private static final int ENTRIES = 10 * ROWS;

    @TempDir
    Path folder;

    /** Three PEs as threads build, write and read a matrix whose entries all move, and whose rows all reach far. */
    static final class AssemblyProgram {
        public static void main(String[] args) {
            Path file = Path.of(args[0]);
            Shmem.builder().pes(3).run(shmem -> {
                SparseMatrix.Builder builder = SparseMatrix.builder(shmem.world(), ROWS, ROWS);
                for (long n = shmem.myPe(); n < ENTRIES; n += shmem.nPes()) {
                    builder.add(n * 7919 % ROWS, (n * 13 + n / ROWS * 29_989) % ROWS, 1);
                }
                SparseMatrix a = builder.build();
                a.writeMatrixMarket(file);
                a.free();
                IO.println(SparseMatrix.readMatrixMarket(shmem.world(), file).nonZeros());
            });
        }
    }

    @Test
    void assemblyAndReadingFitInThreeTimesTheMatrix() throws Exception {
        Path output = folder.resolve("output");
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx" + 3 * (12L * ENTRIES + 12L * ROWS),
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        AssemblyProgram.class.getName(),
                        folder.resolve("a.mtx").toString())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(process.waitFor()).as(Files.readString(output)).isZero();
        } finally {
            process.destroyForcibly();
        }
        assertThat(Files.readAllLines(output)).contains("" + ENTRIES);
    }
}
