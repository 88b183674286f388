package org.jshmem.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.jshmem.launcher.program.Sample;
import org.jshmem.tests.harness.Checkout;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Result;
import org.jshmem.tests.harness.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Plain JVMs under Slurm, Hydra and Open MPI, with no launcher of ours. */
@OnCluster
class StartersTest {
    private static final String MISHAP = MishapProgram.class.getName();

    @ParameterizedTest
    @EnumSource
    void theStencilPassesWithNoFlagAndNoWarning(ClusterStarter starter, Cluster cluster) {
        Result result = starter.java(
                        cluster,
                        1,
                        "-Dbootstrap=" + starter.component,
                        Sample.named("stencil").mainClass(),
                        "100",
                        "20")
                .run()
                .expectSuccess();
        assertThat(result.out()).contains("on 3 PEs, correct");
        assertThat(result.err()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"SRUN_PMI2", "HYDRA"})
    void theFileOfJvmOptionsServesEveryHost(ClusterStarter starter, Cluster cluster) {
        Command options = Command.jshmem("jvm-options", "--pes-per-host", "1", "-cp", Checkout.classPath());
        cluster.on("head", options.under("sh", "-c", "\"$@\" >pe.options", "sh"))
                .run()
                .expectSuccess();
        Command java = Command.of(
                "" + Checkout.JAVA, "@pe.options", Sample.named("stencil").mainClass(), "100", "20");

        Result result = starter.start(cluster, 1, java).run().expectSuccess();
        assertThat(result.out()).contains("on 3 PEs, correct");
        assertThat(result.errLines()).containsOnly("WARNING: Using incubator modules: jdk.incubator.vector");
    }

    @ParameterizedTest
    @EnumSource(names = {"SRUN_PMI2", "MPIRUN"})
    void hostsShareMemoryWithinAndUseTcpBetween(ClusterStarter starter, Cluster cluster) {
        SurveyProgram.assertTwoPerHost(
                starter.java(cluster, 2, SurveyProgram.class.getName()).run());
    }

    @ParameterizedTest
    @CsvSource({"SRUN_PMI2,0,0", "SRUN_PMI2,6,1", "SRUN,0,2", "HYDRA,0,0", "HYDRA,6,2", "MPIRUN,0,1", "MPIRUN,6,0"})
    void globalExitGivesTheJobItsStatus(ClusterStarter starter, int status, String pe, Cluster cluster) {
        Result result = starter.java(cluster, 1, MISHAP, "globalExit" + status, pe)
                .run()
                .expectStatus(status);
        assertThat(reports(result))
                .isEqualTo(status == 0 ? List.of() : List.of("jshmem: PE " + pe + " called globalExit(6)"));
        assertThat(result.err()).doesNotContain("Exception");
    }

    @ParameterizedTest
    @EnumSource(names = {"SRUN", "HYDRA", "MPIRUN"})
    void aPeThatThrowsIsReportedOnce(ClusterStarter starter, Cluster cluster) {
        Result result = starter.java(cluster, 1, MISHAP, "throw", "1").run().expectStatus(1);
        assertThat(reports(result)).singleElement().asString().startsWith("jshmem: PE 1 (n2)");
        assertThat(result.err()).contains("the first cause").doesNotContain("PeerFailedException");
        cluster.awaitNothingLeft();
    }

    /** By default srun lets the other tasks run on, so they must notice by themselves. */
    @ParameterizedTest
    @CsvSource({"SRUN_PMI2, 2, PE 2 (n3) died", "SRUN, 0, PE 0 is gone"})
    void aDeadPeEndsTheJob(ClusterStarter starter, String pe, String report, Cluster cluster) {
        Result result = starter.java(cluster, 1, MISHAP, "halt", pe).run().expectStatus(9);
        assertThat(reports(result)).singleElement().asString().contains(report);
        cluster.awaitNothingLeft();
    }

    @Test
    void aTaskThatNeverJoinsIsNoHang(Cluster cluster) {
        Command tasks = Command.java("-Dbootstrap_join_timeout=1s", SurveyProgram.class.getName())
                .under("sh", "-c", "[ $PMI_RANK = 1 ] || exec \"$@\"", "sh")
                .under("srun", "--mpi=pmi2", "--ntasks=2");
        assertThat(cluster.on("head", tasks).run().expectFailure().err()).contains("Not all PEs joined within 1 s");
    }

    @Test
    void aPeZeroThatCannotListenLeavesNobodyWaiting(Cluster cluster) {
        Result result = ClusterStarter.SRUN_PMI2
                .java(cluster, 1, "-Dspml_tcp_if_include=eth9", SurveyProgram.class.getName())
                .run()
                .expectStatus(1);
        assertThat(result.err()).containsOnlyOnce("leaves no address on n1").contains("PE 0 cannot listen");
    }

    /** What a Kubernetes indexed job does. On n1 itself, the name n1 means 127.0.1.1. */
    @Test
    void pesMeetAtAnAddress(Cluster cluster) {
        List<Running> pods = new ArrayList<>();
        try {
            for (int index = 2; index >= 0; index--) {
                Command pod = Command.java(SurveyProgram.class.getName())
                        .env("JOB_COMPLETION_INDEX", Integer.toString(index))
                        .env("JSHMEM_BOOTSTRAP_RENDEZVOUS_SIZE", "3")
                        .env("JSHMEM_BOOTSTRAP_RENDEZVOUS_ADDRESS", "n1:7000")
                        .env("JSHMEM_JOB_SECRET", "known to these three pods");
                pods.add(cluster.on("n" + (index + 1), pod).start());
            }
            assertThat(pods.stream()
                            .map(pod -> pod.await().expectSuccess().out().strip()))
                    .containsExactly("2 n3 tcp tcp self", "1 n2 tcp self tcp", "0 n1 self tcp tcp");
        } finally {
            pods.forEach(Running::close);
        }
    }

    @Test
    void theLauncherTakesHostsAndSlotsFromAnAllocation(Cluster cluster) {
        // With no key, ssh would fail: only srun can start the helpers.
        cluster.shell("head", "mv /run/cluster/user-key /run/cluster/user-key.away");
        try {
            Command command = Command.jshmem("run")
                    .program(SurveyProgram.class)
                    .under("salloc", "--quiet", "--nodes=3", "--ntasks-per-node=2");
            SurveyProgram.assertTwoPerHost(cluster.on("head", command).run());
        } finally {
            cluster.shell("head", "mv /run/cluster/user-key.away /run/cluster/user-key");
        }
    }

    static List<String> reports(Result result) {
        return result.errLines().stream()
                .filter(line -> line.startsWith("jshmem:"))
                .toList();
    }
}
