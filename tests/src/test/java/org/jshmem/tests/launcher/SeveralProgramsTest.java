package org.jshmem.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.tests.harness.Checkout;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.FakeHosts;
import org.jshmem.tests.harness.Result;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Programs after a colon, whose PEs are told apart by the files of {@code --output-filename}. */
class SeveralProgramsTest {
    @TempDir
    Path folder;

    private Path stdout(int rank) {
        return folder.resolve("logs/1/rank." + rank + "/stdout");
    }

    @Tag("slow")
    @Test
    void eachProgramGetsItsRanksWordsAndOptionsOnAnyHost() throws IOException {
        Jars.of(ClassOriginProgram.class, folder.resolve("app.jar"));
        Files.writeString(folder.resolve("Source.java"), "void main(String[] args) { IO.print(List.of(args)); }");
        String echo = EchoProgram.class.getName();

        Result result = Command.jshmem("run", "--host", "localhost:1,far:4", "--output-filename", "logs")
                .args(FakeHosts.options(folder, ""))
                .args("-Dcolour=red", "-x", "COLOUR=sea", "-cp", Checkout.testClassPath())
                .args("-n", "1", echo, "a", ":", "b")
                .args(":", "-np", "2", "-Dcolour=blue", "-x", "COLOUR=sky", echo)
                .args(":", "-n", "1", "-jar", "/proc/self/cwd/app.jar")
                .args(":", "-n", "1", "Source.java", "--", ":", "-n", "2")
                .in(folder)
                .run()
                .expectSuccess();

        assertThat(stdout(0)).content().startsWith("args=<a><:><b>\nproperty=red\nvariable=sea\n");
        assertThat(stdout(1)).content().startsWith("args=\nproperty=blue\nvariable=sky\n");
        assertThat(stdout(2)).hasSameTextualContentAs(stdout(1));
        assertThat(stdout(3)).content().contains("/carried/", "app.jar");
        assertThat(stdout(4)).content().isEqualTo("[--, :, -n, 2]");
        assertThat(stdout(2).resolveSibling("stderr")).hasContent("rank=2");
        assertThat(result.outLines()).hasSize(3 * 4 + 2);
    }

    @Test
    void programsJoinOneJob() {
        Result result = Command.jshmem("run", "-n", "1", "--sample", "hello", ":", "-n", "2", "--sample", "hello")
                .run();

        assertThat(result.expectSuccess().outLines()).hasSize(3).allMatch(line -> line.contains(" of 3"));
    }
}
