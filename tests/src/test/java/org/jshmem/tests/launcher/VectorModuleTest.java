package org.jshmem.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Result;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VectorModuleTest {
    @Tag("slow")
    @Test
    void aSourceFileUsesTheVectorApiSilentlyUnlessItIsTurnedOff(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("Lanes.java"), """
                void main() {
                    IO.println(ModuleLayer.boot().findModule("jdk.incubator.vector").isEmpty()
                            ? "plain"
                            : jdk.incubator.vector.IntVector.SPECIES_128.length());
                }
                """);

        Result result = Command.jshmem("run", "-n", "2", "-Dspml=tcp", "" + file)
                .withFullJit()
                .run();
        assertThat(result.expectSuccess().outLines()).containsExactly("4", "4");
        assertThat(result.err()).isEmpty();
        assertThat(Command.jshmem("run", "-n", "1", "-Djvm_vector=false", "" + file)
                        .run()
                        .outLines())
                .containsExactly("plain");
    }

    @Test
    void infoSaysWhichKernelsAJobGets() {
        assertThat(Command.jshmem("info", "jvm_").run().out()).contains("Kernels: vector");
        assertThat(Command.jshmem("info", "jvm_", "-Djvm_vector=false").run().out())
                .contains("Kernels: plain");
    }
}
