package org.jshmem.tests.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jshmem.launcher.program.Sample;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Result;
import org.jshmem.tests.harness.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code jshmem run} over real ssh. */
@OnCluster
class SshTest {
    static List<String> samples() {
        return Sample.all().stream().map(Sample::name).toList();
    }

    /** Each sample checks its own answer. */
    @ParameterizedTest
    @MethodSource("samples")
    void everySamplePassesOnThreeHosts(String sample, Cluster cluster) {
        // Hundreds of steps would take long on six PEs that share a few CPUs, and prove no more.
        List<String> sizes =
                switch (sample) {
                    case "stencil", "transpose", "wavefront" -> List.of("1000", "5");
                    case "sort" -> List.of("1000000", "2");
                    case "random-access", "index-gather" -> List.of("1048576", "100000");
                    case "particles" -> List.of("100000", "5");
                    case "heat" -> List.of("64", "200");
                    case "poisson", "cg" -> List.of("50");
                    default -> List.of();
                };
        Result result = cluster.launch("--sample", sample)
                .args(sizes)
                .withFullJit()
                .run()
                .expectSuccess();
        assertThat(result.out()).isNotBlank();
        // The sample solve shows its progress there.
        assertThat(result.err().lines()).allMatch(line -> line.startsWith("iteration "));
    }

    @Test
    void aHostfilesPesShareMemoryWithinAHostAndUseTcpBetween(Cluster cluster) {
        cluster.shell("head", "printf 'n%d slots=2\\n' 1 2 3 >hosts");
        SurveyProgram.assertTwoPerHost(cluster.on("head", Command.jshmem("run", "--hostfile", "hosts"))
                .program(SurveyProgram.class)
                .run());
        cluster.awaitNothingLeft();
    }

    @Test
    void eachHostIsCountedByItsOwnTopology(Cluster cluster) {
        cluster.shell("head", """
                cat >one-cpu <<'END'
                cpu=$(sed -n 's/^Cpus_allowed_list:\\s*\\([0-9]*\\).*/\\1/p' /proc/self/status)
                exec ssh "$1" "taskset -c $cpu $2"
                END
                """);
        Command command = Command.jshmem("run", "--host", "n1:1,n3:auto", "-Dplm_rsh_agent=sh one-cpu");
        assertThat(cluster.on("n1", command)
                        .program(SurveyProgram.class)
                        .run()
                        .expectSuccess()
                        .outLines())
                .containsExactlyInAnyOrder("0 n1 self tcp", "1 n3 tcp self");
    }

    @Test
    void sharedMemoryAloneIsRefusedAcrossHosts(Cluster cluster) {
        Result result = cluster.on("n1", Command.jshmem("run", "--host", "n1,n2", "-Dspml=shm"))
                .program(SurveyProgram.class)
                .run()
                .expectFailure();
        assertThat(result.err()).contains("(n1)", "(n2)", "shm", "spml").doesNotContain("\tat ");
        assertThat(StartersTest.reports(result)).hasSize(1);
    }

    @Test
    void aSourceFileStdinAndArgumentsReachAHostThatHasNone(Cluster cluster) throws IOException {
        cluster.shell("n1", """
                cat >/run/local/Echo.java <<'END'
                void main(String[] args) {
                    org.jshmem.Shmem.run(shmem -> IO.println(List.of(args) + " " + (shmem.myPe() == 0 ? IO.readln() : "")));
                }
                END
                """);
        Command command = Command.jshmem("run", "--host", "n2,n3", "/run/local/Echo.java", "a b", "$HOME", "\"it's\"");
        try (Running job = cluster.on("n1", command).start()) {
            try (OutputStream stdin = job.stdin()) {
                stdin.write("typed\n".getBytes(UTF_8));
            }
            assertThat(job.await().expectSuccess().outLines())
                    .containsExactlyInAnyOrder("[a b, $HOME, \"it's\"] typed", "[a b, $HOME, \"it's\"] ");
        }
    }
}
