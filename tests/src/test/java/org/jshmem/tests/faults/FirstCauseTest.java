package org.jshmem.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Result;
import org.jshmem.tests.harness.Running;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A job that goes wrong by itself ends with one report, which names the culprit, and with the culprit's status. */
class FirstCauseTest {
    @TempDir
    Path folder;

    private Command run(String... options) throws IOException {
        return new Scene(folder).run(options);
    }

    @ParameterizedTest(name = "{0} over {1}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            throw     | shm | 1  | PE 1 .*the culprit's own words.*FaultyProgram.misbehave
            exit      | tcp | 42 | PE 1 .*System.exit at .*FaultyProgram.java
            calls     | tcp | 1  | (?=.*CollectiveMismatchException)(?=.*PE 1)(?=.*reduce)(?=.*barrier)
            """)
    void oneReportNamesTheCause(String fault, String transport, int status, String report) throws IOException {
        Result result = run("-Dspml=" + transport, "-J-Xmx48m")
                .program(FaultyProgram.class, fault)
                .run()
                .expectStatus(status);

        assertThat(result.err())
                .startsWith("jshmem: ")
                .containsOnlyOnce("jshmem: ")
                .containsPattern("(?si)" + report)
                .doesNotContain("PeerFailedException");
        assertThat(result.out().contains("last words")).isEqualTo(fault.equals("exit"));
        assertThat(new Scene(folder).scratch()).isEmptyDirectory();
    }

    @Tag("slow")
    @ParameterizedTest(name = "{0} over {1}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            halt      | tcp | 3  | PE 1 .*status 3
            hoard     | shm | 1  | PE 1 .*OutOfMemoryError
            no-finish | shm | 1  | PE 1 .*without calling finish
            absent    | shm | 1  | PE 1 .*without joining
            sizes     | shm | 1  | (?=.*CollectiveMismatchException)(?=.*PE 1)(?=.*length 200)
            """)
    void andSoForRarerCauses(String fault, String transport, int status, String report) throws IOException {
        oneReportNamesTheCause(fault, transport, status, report);
    }

    @Tag("slow")
    @Test
    void globalExitZeroEndsWaitingPesQuietly() throws IOException {
        Result result = run().program(FaultyProgram.class, "global-exit", "0").run();

        assertThat(result.expectSuccess().err()).isEmpty();
    }

    @Test
    @Tag("slow")
    void globalExitIsNoFailureToRestart() throws IOException {
        Result result = run("--max-restarts", "2")
                .program(FaultyProgram.class, "global-exit", "5")
                .run();

        assertThat(result.expectStatus(5).errLines()).containsExactly("jshmem: PE 0 called globalExit(5)");
    }

    @Test
    @Tag("slow")
    void aFailureAfterFinishSetsTheStatusAndSparesTheOthers() throws IOException {
        Result result = run("--max-restarts", "2")
                .program(FaultyProgram.class, "exit-after-finish")
                .run()
                .expectStatus(42);

        assertThat(result.outLines()).containsExactly("results written", "results written");
        assertThat(result.err())
                .containsPattern("PE 1 .* status 42 after finish")
                .contains("not started again");
    }

    @Test
    @Tag("slow")
    void pesThatExitBehindASlowOneAreNotSaidToHaveFinished() throws IOException {
        Result result = run("--max-restarts", "1")
                .program(FaultyProgram.class, "all-exit")
                .run()
                .expectStatus(3);

        assertThat(result.err())
                .contains("without calling finish()", "restart 1 of 1")
                .doesNotContain("after finish");
    }

    @Test
    @Tag("slow")
    void aFailedJobIsRestartedNoMoreOftenThanAllowed() throws IOException {
        Path marks = Files.writeString(folder.resolve("marks"), "");
        Result tooFew = run("--max-restarts", "1")
                .program(FaultyProgram.class, "fail-twice", marks.toString())
                .run();
        assertThat(tooFew.expectStatus(3).err()).containsOnlyOnce("starting the job again");
        assertThat(marks).hasContent("xx");
    }

    @Test
    void aFailedJobIsRestartedUntilItSucceeds() throws IOException {
        Path marks = Files.writeString(folder.resolve("marks"), "x");
        Result enough = run("--max-restarts", "5")
                .program(FaultyProgram.class, "fail-twice", marks.toString())
                .run();
        assertThat(enough.expectSuccess().err()).contains("PE 1", "restart 1 of 5");
        assertThat(marks).hasContent("xxx");
    }

    @Tag("slow")
    @Test
    void aTimeoutSaysWhereEachPeIs() throws IOException {
        // A loaded machine may need longer to get that far.
        Result result = run("--timeout", "3")
                .program(FaultyProgram.class, "sleep")
                .run()
                .expectStatus(124);
        if (!result.err().contains("FaultyProgram.misbehave") || !result.err().contains("FaultyProgram.within")) {
            result = run("--timeout", "30")
                    .program(FaultyProgram.class, "sleep")
                    .run()
                    .expectStatus(124);
        }

        assertThat(result.err())
                .contains("--timeout of 3")
                .containsPattern("PE 1: .*FaultyProgram.misbehave")
                .containsPattern("(?i)barrier.*FaultyProgram.java:\\d+");
    }

    @Tag("slow")
    @Test
    void aPeThatIsLateToJoinIsNamedAndTheJobCarriesOn() throws IOException {
        try (Running job = run("-Dshmem_stall_timeout=100ms")
                .program(FaultyProgram.class, "late", "go")
                .start()) {
            job.awaitUntil("a stall report", () -> job.err().contains("not joined yet"));
            Files.createFile(folder.resolve("go"));
            assertThat(job.await().expectSuccess().err())
                    .contains("(shmem_stall_timeout)", ": waits for all PEs to start")
                    .containsPattern("PEs? (0-)?1(-2)?: not joined yet");
        }
    }
}
