package org.jshmem.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Running;
import org.jshmem.tests.launcher.ShrinkingProgram;
import org.junit.jupiter.api.Test;

/** {@code --min-pes} in an allocation that outlives its nodes. */
@OnCluster
class SlurmNodeFailureTest {
    @Test
    void aJobGoesOnWithoutTheNodesThatSlurmTakesDown(Cluster cluster) {
        // n3 gets no PEs, so its failure is seen only at the restart.
        Command command = Command.jshmem("run", "-n", "4", "--max-restarts", "1", "--min-pes", "2")
                .program(ShrinkingProgram.class, "2")
                .under("salloc", "--quiet", "--no-kill", "--nodes=3", "--ntasks-per-node=2");
        try (Running job = cluster.on("head", command).start()) {
            job.awaitLines(" of 4", 4);
            assertThat(job.err()).isEmpty();
            cluster.shell("head", "for n in n3 n1; do scontrol update nodename=$n state=down reason=test; done");

            assertThat(job.await().expectSuccess().err())
                    .containsSubsequence("Lost n1", "Cannot start a helper on n3", "going on without n1, n3, on 2 PEs");
            assertThat(job.out()).contains("PE 0 of 2", "PE 1 of 2");
        } finally {
            // A node that has registered again is up already, and refuses to be resumed.
            cluster.shell("head", """
                    for n in n1 n3; do scontrol update nodename=$n state=resume || true; done
                    srun --quiet --nodes=3 true""");
        }
        cluster.awaitNothingLeft();
    }
}
