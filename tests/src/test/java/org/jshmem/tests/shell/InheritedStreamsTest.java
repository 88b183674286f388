package org.jshmem.tests.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.FakeHosts;
import org.jshmem.tests.harness.Result;
import org.jshmem.tests.harness.Running;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Standard streams in the states that shells and other parents leave them in. */
@Tag("slow")
class InheritedStreamsTest {
    private static final String NON_BLOCKING =
            "fcntl($_, F_SETFL, O_NONBLOCK) or die for STDIN, STDOUT, STDERR; exec @ARGV";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"localhost", "far"})
    void nonBlockingPipesLoseNothing(String host) throws IOException {
        Path wrapper = Files.writeString(folder.resolve("wrapper"), NON_BLOCKING);
        Result result = Command.jshmem("run", "--host", host)
                .args(FakeHosts.options(folder, "wrapper='perl -MFcntl " + wrapper + "'"))
                .program(ShellProgram.class, "flood")
                .under("perl", "-MFcntl", wrapper.toString())
                // The reader starts late, and the input comes only once the program has begun to write.
                .under("bash", "-c", """
                        set -o pipefail
                        { until [ -e begun ]; do sleep 0.1; done; sleep 0.6; echo late; } | "$@" 2>&1 |
                            { read -r first; echo "$first"; sleep 0.3; touch begun; cat; }""", "bash")
                .in(folder)
                .run()
                .expectSuccess();

        assertThat(result.outLines()).hasSize(2 * ShellProgram.LINES + 1).containsOnly("x".repeat(99), "read 5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"localhost", "far"})
    void aJobInTheBackgroundReadsTheTerminalOnceItIsInTheForeground(String host) throws IOException {
        Path script = Files.writeString(folder.resolve("job.sh"), """
                set -m
                "$@" >out 2>&1 &
                until grep -qs asking out; do sleep 0.1; done
                sleep 1
                jobs
                fg
                cat out
                """);
        try (Running terminal = Command.jshmem("run", "--host", host)
                .args(FakeHosts.options(folder, ""))
                .program(ShellProgram.class, "ask")
                .under(
                        "bash",
                        "-c",
                        "SHELL=/bin/bash exec script -qec \"${*@Q}\" /dev/null",
                        "bash",
                        "bash",
                        script.toString())
                .env("LC_ALL", "C")
                .in(folder)
                .start()) {
            terminal.awaitLines("[1]+", 1);
            terminal.stdin().write("yes\n".getBytes(UTF_8));
            terminal.stdin().flush();
            assertThat(terminal.await().out()).contains("Running", "heard yes").doesNotContain("Stopped");
        }
    }
}
