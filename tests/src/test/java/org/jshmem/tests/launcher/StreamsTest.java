package org.jshmem.tests.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.FakeHosts;
import org.jshmem.tests.harness.Processes;
import org.jshmem.tests.harness.Result;
import org.jshmem.tests.harness.Running;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StreamsTest {
    @TempDir
    Path folder;

    @Test
    void linesFromHereAndElsewhereNeverMix() throws IOException {
        List<String> lines = Command.jshmem("run", "--host", "localhost:2,far:1")
                .args(FakeHosts.options(folder, ""))
                .program(StreamsProgram.class, "dribble")
                .run()
                .expectSuccess()
                .outLines();

        for (String rank : List.of("0", "1", "2")) {
            assertThat(lines)
                    .filteredOn(rank.repeat(10 * StreamsProgram.WORDS)::equals)
                    .hasSize(StreamsProgram.LINES);
        }
        assertThat(lines).hasSize(3 * StreamsProgram.LINES);
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"localhost:2", "far:2"})
    void tenMegabytesReachASlowPeZeroAndNoOtherPe(String hosts) throws IOException, NoSuchAlgorithmException {
        byte[] bytes = new byte[10_000_000];
        new Random(1).nextBytes(bytes);

        Result result = Command.jshmem("run", "--host", hosts)
                .args(FakeHosts.options(folder, ""))
                .program(StreamsProgram.class, "digest")
                .under("sh", "-c", "cat | \"$@\"", "sh")
                .stdin(Files.write(folder.resolve("input"), bytes))
                .run()
                .expectSuccess();

        assertThat(result.outLines())
                .containsExactlyInAnyOrder("0 read " + digest(bytes), "1 read " + digest(new byte[0]));
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"localhost, cat |", "localhost, exec", "far, cat |", "far, exec"})
    void aRestartedJobReadsItsInputFromTheSamePlace(String host, String way)
            throws IOException, NoSuchAlgorithmException {
        byte[] bytes = new byte[1_000_000];
        new Random(2).nextBytes(bytes);
        Path input =
                Files.write(Files.writeString(folder.resolve("input"), "title\n"), bytes, StandardOpenOption.APPEND);

        Result result = Command.jshmem("run", "--host", host + ":1", "--max-restarts", "1")
                .args(FakeHosts.options(folder, ""))
                .program(StreamsProgram.class, "digest-after-a-failure", folder + "/failed")
                .under("sh", "-c", "read -r _; " + way + " \"$@\"", "sh")
                .stdin(input)
                .run();

        assertThat(result.expectSuccess().outLines()).containsExactly(digest(bytes));
    }

    @Test
    void aPromptArrivesBeforeItsAnswerIsDue() throws IOException {
        answer(Command.jshmem("run", "-n", "1").program(StreamsProgram.class, "prompt"));
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"localhost", "far"})
    void whatIsTypedAfterARestartReachesTheNewPeZero(String host) throws IOException {
        answer(Command.jshmem("run", "--host", host, "--max-restarts", "1")
                .args(FakeHosts.options(folder, ""))
                .program(
                        StreamsProgram.class,
                        "prompt-after-a-failure",
                        folder.resolve("failed").toString()));
    }

    private static void answer(Command asker) throws IOException {
        try (Running job = asker.start()) {
            job.awaitUntil("the prompt", () -> job.out().equals("name? "));
            job.stdin().write("you\n".getBytes(UTF_8));
            job.stdin().flush();
            assertThat(job.await().expectSuccess().out()).isEqualTo("name? hello you\n");
        }
    }

    /** Where the C library's translations are installed, the error's text is in that language. */
    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"en", "de"})
    void aReaderThatHasSeenEnoughEndsTheJobQuietly(String language) {
        Result result = Command.jshmem("run", "-n", "2")
                .env("LC_ALL", "C.UTF-8")
                .env("LANGUAGE", language)
                .program(StreamsProgram.class, "flood")
                .under("bash", "-c", "set -o pipefail; \"$@\" | head -n 1", "bash")
                .run()
                .expectStatus(141);

        assertThat(result.out()).isEqualTo("more\n");
        assertThat(result.err()).isEmpty();
    }

    @Test
    void outputThatCannotBeWrittenIsAFailure() {
        Result result = Command.jshmem("run", "-n", "1")
                .program(EchoProgram.class)
                .under("sh", "-c", "\"$@\" >/dev/full", "sh")
                .run()
                .expectStatus(1);

        assertThat(result.err()).contains("cannot write the job's output");
    }

    @Tag("slow")
    @Test
    void aChildThatKeepsAPesOutputOpenDoesNotKeepTheJobAlive() {
        Result result = Command.jshmem("run", "-n", "1")
                .program(StreamsProgram.class, "daemon")
                .run();

        long child = Long.parseLong(result.expectSuccess().out().substring("left ".length()));
        assertThat(ProcessHandle.of(child).filter(Processes::isRunning)).isEmpty();
    }

    private static String digest(byte[] bytes) throws NoSuchAlgorithmException {
        return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
    }
}
