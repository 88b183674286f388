package org.jshmem.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.Counters;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Running;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How stall reports and profiles show asynchronous collectives. */
class AsyncWaitsTest {
    /** PE 1 stays away from the second reduction until the given file exists. */
    static final class LateToReduceAsyncProgram {
        private LateToReduceAsyncProgram() {}

        public static void main(String[] args) {
            Shmem.run(shmem -> {
                var unawaited = shmem.world().reduceAsync(ReduceOp.SUM, 1);
                while (!unawaited.isDone() || (shmem.myPe() == 1 && !Files.exists(Path.of(args[0])))) {
                    Thread.sleep(20);
                }
                shmem.world().reduceAsync(ReduceOp.SUM, 1).join();
                if (shmem.myPe() == 0) {
                    IO.println(shmem.monitor().counters().waitCount(Counters.Wait.COLLECTIVE));
                }
            });
        }
    }

    @Tag("slow")
    @Test
    void theyNameTheCallAndCountOnlyTheProgramsOwnWait(@TempDir Path folder) throws IOException {
        Path release = folder.resolve("release");
        try (Running job = Command.java("-Dshmem_pes=2", "-Dshmem_stall_timeout=1s", "-Dmonitoring_enable=1")
                .args(
                        "-Dmonitoring_filename=" + folder.resolve("run"),
                        LateToReduceAsyncProgram.class.getName(),
                        release.toString())
                .start()) {
            job.awaitUntil("a report", () -> job.err().contains("where PE 1 has not arrived"));
            Files.createFile(release);
            assertThat(job.await().expectSuccess().err())
                    .containsPattern(
                            "PE 0: waits for reduceAsync\\(SUM, a long\\) on the team of all 2 PEs at .*AsyncWaitsTest.java");
            assertThat(job.out().strip()).isEqualTo("1");
        }
        assertThat(folder.resolve("run.0.jprof")).content().contains("\treduceAsync\t");
    }
}
