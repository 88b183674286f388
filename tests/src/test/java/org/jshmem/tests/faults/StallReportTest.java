package org.jshmem.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Running;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class StallReportTest {
    @Test
    void aReportOverTcpNamesTheLatePeWithoutConnectingEveryPair(@TempDir Path folder) throws IOException {
        int pes = 31;
        Path release = folder.resolve("release");
        try (Running job = Command.java("-Dshmem_pes=" + pes, "-Dspml=tcp", "-Dshmem_stall_timeout=2s")
                .args(LateToBarrierProgram.class.getName(), release.toString())
                .start()) {
            job.awaitUntil("a report", () -> job.err().contains("team of all 31 PEs, where PE 1 has not arrived"));
            try (Stream<Path> descriptors =
                    Files.list(Path.of("/proc", job.out().strip(), "fd"))) {
                assertThat(descriptors.count()).isLessThan(pes * (pes - 1L));
            }
            Files.createFile(release);
            List<String> report = job.await().expectSuccess().errLines();
            assertThat(report)
                    .filteredOn(line -> line.contains(": waits for"))
                    .allMatch(line -> line.contains(": waits for barrier()"));
            assertThat(report).noneMatch(line -> line.contains("{"));
        }
    }

    /** A PE that asks a stopped peer why it is late gets no reply, and is still in the user's barrier. */
    @Test
    void aReportNamesTheUsersCallWhileAPeerIsStopped(@TempDir Path folder) throws IOException {
        Path release = folder.resolve("release");
        try (Running job = Command.jshmem("run", "-n", "3", "--oversubscribe", "-Dspml=tcp", "-Dshmem_stall_timeout=3s")
                .args("-Dcoll_tuned_use_dynamic_rules=1", "-Dcoll_tuned_barrier_algorithm=linear")
                .program(LateToBarrierProgram.class, release.toString())
                .start()) {
            job.awaitUntil("PE 1's process id", () -> job.out().endsWith("\n"));
            String pid = job.out().strip();
            Command.of("kill", "-STOP", pid).run().expectSuccess();
            job.awaitUntil(
                    "a report",
                    () -> job.err()
                            .lines()
                            .anyMatch(line -> line.contains("PE 0: waits for barrier()")
                                    && line.endsWith("within it for a reply from PE 1 over TCP")));
            Command.of("kill", "-CONT", pid).run().expectSuccess();
            Files.createFile(release);
            assertThat(job.await().expectSuccess().err()).doesNotContain("PE 0: waits for a reply");
        }
    }
}
