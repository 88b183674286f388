package org.jshmem.tests.shell;

import static org.assertj.core.api.Assertions.assertThat;

import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Result;
import org.jshmem.tests.harness.Running;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** PEs that cannot end, or cannot easily say why they do. */
@Tag("slow")
class UnfinishedPeTest {
    @Test
    void aLeftoverThreadIsNamed() {
        try (Running job = Command.jshmem("run", "-n", "3")
                .program(ShellProgram.class, "linger")
                .start()) {
            job.awaitUntil("the warning", () -> job.err().endsWith("\n"));
            assertThat(job.err()).contains("PE 1 (", "thread 'forgotten'").hasLineCount(1);
            job.signal("TERM");
            job.await().expectStatus(143);
        }
    }

    @ParameterizedTest
    @CsvSource({"fill-in-run,G1", "fill-after-init,Serial", "fill-after-init,G1"})
    void aFullJavaHeapIsNamed(String mode, String collector) {
        Result result = Command.jshmem("run", "-n", "3", "-J-Xmx24m", "-J-XX:+Use" + collector + "GC")
                .program(ShellProgram.class, mode)
                .run();

        assertThat(result.expectStatus(1).err())
                .containsPattern("jshmem: PE 1 .* threw java.lang.OutOfMemoryError")
                .contains("ShellProgram.fill");
    }

    @Test
    void aFullJavaHeapIsNamedAmongThreads() {
        Result result = Command.java("-Xmx24m", "-Dshmem_pes=3", ShellProgram.class.getName(), "fill-in-run")
                .run();

        assertThat(result.expectStatus(1).err()).containsPattern("PE . .* threw java.lang.OutOfMemoryError");
    }
}
