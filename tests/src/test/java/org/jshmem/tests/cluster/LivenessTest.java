package org.jshmem.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Processes;
import org.jshmem.tests.harness.Result;
import org.jshmem.tests.harness.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What counts as a death across hosts, and what does not. */
@OnCluster
class LivenessTest {
    private static final String IMPATIENT = "-Dbootstrap_host_timeout=3s";

    @Test
    void aCutOffHostIsNamedAndBothSidesEnd(Cluster cluster) throws Exception {
        try (Running job = waitingJob(cluster).start()) {
            job.awaitLines("running", 3);
            try (var _ = cluster.cutOff("n2")) {
                Result result = job.await().expectFailure();
                assertThat(StartersTest.reports(result))
                        .singleElement()
                        .asString()
                        .contains("PE 1 (n2) is unreachable");
                cluster.awaitNothingLeft();
            }
        }
    }

    /** The hub's question stays unacknowledged, which stops the kernel from probing that connection. */
    @Test
    void aCutOffHostIsNoticedWithDataInFlight(Cluster cluster) throws Exception {
        try (Running job = waitingJob(cluster, "-Dshmem_stall_timeout=1s").start()) {
            job.awaitLines("running", 3);
            try (var _ = cluster.cutOff("n2")) {
                assertThat(job.await().expectFailure().err()).contains("PE 1 (n2) is unreachable");
                cluster.awaitNothingLeft();
            }
        }
    }

    @Test
    void aStoppedPeIsNotDead(Cluster cluster) {
        try (Running job = ClusterStarter.SRUN_PMI2
                .java(cluster, 1, IMPATIENT, MishapProgram.class.getName(), "wait", "1")
                .start()) {
            job.awaitLines("running", 3);
            // PE 0 holds the hub, and PE 2 does not.
            String pids = pid(job, 0) + " " + pid(job, 2);
            cluster.shell("head", "kill -s STOP " + pids + "; touch go");
            Processes.pause(Duration.ofSeconds(6));
            cluster.shell("head", "kill -s CONT " + pids);
            assertThat(job.await().expectSuccess().err()).isEmpty();
        }
    }

    @Test
    void aKilledPeOnAnotherHostIsNamed(Cluster cluster) {
        try (Running job = waitingJob(cluster).start()) {
            job.awaitLines("running", 3);
            cluster.shell("n3", "kill -s KILL " + pid(job, 2));
            assertThat(StartersTest.reports(job.await().expectStatus(137)))
                    .containsExactly("jshmem: PE 2 (n3) was killed by signal 9");
        }
        cluster.awaitNothingLeft();
    }

    @ParameterizedTest
    @ValueSource(strings = {"TERM", "KILL"})
    void noPeOnAnyHostOutlivesTheLauncher(String signal, Cluster cluster) {
        Command launcher = Command.jshmem("run", "--host", "n1,n2,n3")
                .program(MishapProgram.class, "wait", "0")
                .under("sh", "-c", "echo launcher $$; exec \"$@\"", "sh");
        try (Running job = cluster.on("n1", launcher).start()) {
            job.awaitLines("running", 3);
            cluster.shell(
                    "n1",
                    "kill -s " + signal + " "
                            + job.awaitLines("launcher", 1).getFirst().split(" ")[1]);
            cluster.awaitNothingLeft();
        }
    }

    private static Command waitingJob(Cluster cluster, String... options) {
        // No other time limit may end the job first.
        return cluster.on("n1", Command.jshmem("run", "--host", "n1,n2,n3", IMPATIENT, "-Dplm_timeout=0"))
                .args(options)
                .program(MishapProgram.class, "wait", "0");
    }

    /** A process id inside the cluster. */
    private static String pid(Running job, int pe) {
        return job.awaitLines("running " + pe, 1).getFirst().split(" ")[2];
    }
}
