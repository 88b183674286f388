package org.jshmem.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jshmem.Shmem;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.FakeHosts;
import org.jshmem.tests.harness.Processes;
import org.jshmem.tests.harness.Result;
import org.jshmem.tests.harness.Running;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code --min-pes}, on hosts that are all this machine. */
class LostHostsTest {
    @TempDir
    Path folder;

    private static Command run(String hosts, int restarts, int minPes) {
        return Command.jshmem("run", "--host", hosts, "--max-restarts", "" + restarts, "--min-pes", "" + minPes);
    }

    /** The process of a PE of {@link ShrinkingProgram}, once all PEs of that attempt run. */
    private static ProcessHandle pe(Running job, int rank, int size) {
        job.awaitLines(" of " + size, size);
        job.offspring();
        String line = job.awaitLines("PE " + rank + " of " + size, 1).getFirst();
        return ProcessHandle.of(Long.parseLong(line.replaceAll(".* ", ""))).orElseThrow();
    }

    private static ProcessHandle helper(Running job, int rank, int size) {
        return pe(job, rank, size).parent().orElseThrow();
    }

    @Test
    void thePretendHostOfPe0IsKilledAndTheOthersGoOn() {
        try (Running job = run("a:1,b:2", 1, 2)
                .args("-Dplm=local")
                .program(ShrinkingProgram.class, "2")
                .start()) {
            ProcessHandle helper = helper(job, 0, 3);
            helper.destroyForcibly();

            Result result = job.await().expectSuccess();
            assertThat(result.err())
                    .containsSubsequence(
                            "the pretend host a is process " + helper.pid(),
                            "Lost a: its helper exited",
                            "restart 1 of 1",
                            "going on without a, on 2 PEs")
                    .containsOnlyOnce("the pretend host a");
            assertThat(result.out()).contains("PE 0 of 2", "PE 1 of 2");
        }
    }

    @Tag("slow")
    @Test
    void aSilentHostIsDroppedThoughThePesDeathIsReportedFirstAndThenTooFewAreLeft() {
        try (Running job = run("a,b,c", 5, 2)
                .args("-Dplm=local", "-Dplm_timeout=0")
                .program(ShrinkingProgram.class, "0")
                .start()) {
            Processes.signal("STOP", helper(job, 1, 3).pid());
            pe(job, 1, 3).destroyForcibly();
            helper(job, 1, 2).destroyForcibly();

            assertThat(job.await().expectStatus(1).err())
                    .containsSubsequence(
                            "Lost b: its helper has been silent",
                            "going on without b, on 2 PEs",
                            "Lost c",
                            "cannot go on: without b, c it has 1 PE, fewer than --min-pes 2")
                    .containsPattern("(?s)jshmem: PE 1 .* died.*Lost b")
                    .doesNotContain("restart 2");
        }
    }

    @Tag("slow")
    @Test
    void aProgramsFailureDropsNoHostButOneThatIsDownAtTheRestartIsDropped() throws IOException {
        String login = "mkdir '" + folder + "'/$host 2>/dev/null || [ $host != b ] || exit 255";

        Result result = run("a,b,c", 1, 1)
                .args(FakeHosts.options(folder, login))
                .program(FailsWithThreeProgram.class)
                .run()
                .expectSuccess();

        assertThat(result.err())
                .containsSubsequence(
                        "three are too many",
                        "restart 1 of 1",
                        "Cannot start a helper on b",
                        "going on without b, on 2 PEs")
                .doesNotContain("jshmem: Lost");
    }

    @Tag("slow")
    @Test
    void theOtherHostsKeepTheirPesWhenOneIsDownFromTheStart() throws IOException {
        List<String> options = FakeHosts.options(folder, "[ $host != down ] || exit 255");

        Result result = run("a:3,down:3,b:3", 1, 3)
                .args(options)
                .args("-n", "5", "--map-by", "node", "--dry-run", "--format", "tsv")
                .run()
                .expectSuccess();
        assertThat(result.outLines())
                .map(line -> line.replaceAll("^(\\d+)\t(\\w+).*", "$1 $2"))
                .containsExactly("0 a", "1 b", "2 a");

        Result none = run("down", 1, 1).args(options).program(EchoProgram.class).run();
        assertThat(none.expectStatus(1).err()).contains("without down it has 0 PEs");
    }

    @Tag("slow")
    @Test
    void hostsStartThroughABoundedWindow() throws IOException {
        // No helper starts: an agent notes how many are at work, and fails. That frees its place too.
        String login = """
                cd '%s'; touch busy-$host; sleep 0.3
                ls | grep -c '^busy-' >>counts; rm busy-$host; exit 255""".formatted(folder);

        run("h[1-12]", 0, 1)
                .args(FakeHosts.options(folder, login))
                .args("--mca", "plm_rsh_num_concurrent", "3")
                .program(EchoProgram.class)
                .run()
                .expectStatus(1);

        assertThat(Files.readAllLines(folder.resolve("counts")))
                .hasSize(12)
                .isSubsetOf("1", "2", "3")
                .containsAnyOf("2", "3");
    }

    @Tag("slow")
    @Test
    void aWindowOfOneReachesEveryHostInTurn() throws IOException {
        Result result = Command.jshmem("run", "--host", "a,localhost,b", "-Dplm_rsh_num_concurrent=1")
                .args(FakeHosts.options(folder, "echo hello"))
                .program(EchoProgram.class)
                .run();

        assertThat(result.expectSuccess().errLines())
                .startsWith("a: hello", "b: hello")
                .contains("rank=0", "rank=1", "rank=2");
    }

    public static final class FailsWithThreeProgram {
        public static void main(String[] args) {
            Shmem.run(shmem -> {
                if (shmem.myPe() == 2) {
                    throw new IllegalStateException("three are too many");
                }
                shmem.barrierAll();
            });
        }
    }
}
