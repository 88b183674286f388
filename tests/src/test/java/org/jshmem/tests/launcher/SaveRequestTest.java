package org.jshmem.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.jshmem.Shmem;
import org.jshmem.checkpoint.SaveSignal;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.FakeHosts;
import org.jshmem.tests.harness.Processes;
import org.jshmem.tests.harness.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** SIGUSR1 on its way through the launcher and the helpers. */
class SaveRequestTest {
    /** Each PE prints its parent, and then each of its first two signals. */
    public static final class SignalCounterProgram {
        public static void main(String[] args) {
            Shmem.run(shmem -> {
                System.out.println("parent of " + shmem.myPe() + " "
                        + ProcessHandle.current().parent().orElseThrow().pid());
                for (int heard = 1; heard <= 2; heard++) {
                    while (SaveSignal.count() < heard) {
                        Thread.sleep(20);
                    }
                    System.out.println("PE " + shmem.myPe() + " heard " + heard);
                }
            });
        }
    }

    @Test
    void aHelperPassesItToItsOwnPesAndTheLauncherToAll(@TempDir Path folder) throws IOException {
        Command command = Command.jshmem("run", "--host", "localhost,far:2").args(FakeHosts.options(folder, ""));
        try (Running job = command.program(SignalCounterProgram.class).start()) {
            job.awaitLines("parent", 3);
            String helper = job.awaitLines("parent of 2", 1).getFirst().replaceAll(".* ", "");

            Processes.signal("USR1", Long.parseLong(helper));
            assertThat(job.awaitLines("heard", 2)).containsExactlyInAnyOrder("PE 1 heard 1", "PE 2 heard 1");
            job.signal("USR1");
            assertThat(job.awaitLines("heard", 5)).contains("PE 0 heard 1", "PE 1 heard 2", "PE 2 heard 2");
            job.signal("USR1");

            assertThat(job.await().expectSuccess().err()).isEmpty();
        }
    }
}
