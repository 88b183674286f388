package org.jshmem.launcher.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.memheap.ProcessLimits.NONE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jshmem.memheap.ProcessLimits;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JvmOptionsTest {
    @Test
    void aDefaultYieldsToVariablesFlagsAndFilesButNotToComments(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("my options"), "# -XX:D=2\r\n-XX:C=2\r\n");
        JvmOptions chosen = JvmOptions.of(
                Map.of("JDK_JAVA_OPTIONS", "-XX:-A\t\"@" + file + "\" -Dx='a -XX:D=2'"), List.of("-Db=2"));

        assertThat(chosen.withoutOverridden(List.of("-XX:+A", "-Db=1", "-Dbb=1", "-XX:C=1", "-XX:D=1")))
                .containsExactly("-Dbb=1", "-XX:D=1");
    }

    @Test
    void aLimitOnThreadsCutsTheWorkersOnlyWhereTheyWouldNotFit() {
        ProcessLimits limits = new ProcessLimits(NONE, NONE, NONE, 512);
        JvmOptions none = new JvmOptions(List.of());

        assertThat(JvmSizes.flags(limits, 4, 128, none)).contains("-XX:ParallelGCThreads=13");
        assertThat(JvmSizes.flags(limits, 4, 8, none)).noneMatch(flag -> flag.contains("Threads"));
    }
}
