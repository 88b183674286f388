package org.jshmem.tests.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.jshmem.benchmarks.checkpoint.SaveSpeed;
import org.jshmem.tests.harness.Command;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The program behind the figure in docs/performance.md still runs. Its figure is no matter for a test. */
class SaveSpeedTest {
    @Test
    void reportsARatioAndLeavesNoFile(@TempDir Path folder) {
        Command job = Command.java(SaveSpeed.class.getName(), folder.toString(), "1", "1");
        assertThat(job.run().expectSuccess().out())
                .contains("times as long as a plain write", "restore on 2 PEs of a save by 5");
        assertThat(folder.toFile().list()).containsExactly("checkpoint");
        assertThat(folder.resolve("checkpoint")).isEmptyDirectory();
    }
}
