package org.jshmem.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jshmem.tests.harness.Checkout;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Result;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandsTest {
    @Tag("slow")
    @Test
    void everyCommandsHelpHasAnExample() {
        List<String> commands = Command.jshmem("--help").run().expectSuccess().outLines().stream()
                .dropWhile(line -> !line.equals("Commands:"))
                .takeWhile(line -> !line.isEmpty())
                .filter(line -> line.matches(" {2}\\S.*"))
                .map(line -> line.strip().split(" ")[0])
                .toList();

        assertThat(commands).contains("run", "samples", "info", "topo", "bench", "classpath");
        commands.parallelStream().forEach(command -> {
            String help =
                    Command.jshmem(command, "--help").run().expectSuccess().out();
            assertThat(help).containsOnlyOnce("Example").containsPattern("(?s)Example.*jshmem " + command);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            rnu                                       | Did you mean run?
            run -n 2                                  | Name a program
            run --hots a App.java                     | Did you mean --host?
            run -n 2 hello                            | write --sample hello
            run --sample helo                         | Did you mean hello?
            run --timeout soon App.java               | Bad value 'soon' for --timeout
            run -Dspml_base_verbos=1 --sample hello   | Did you mean spml_base_verbose?
            run --mca smpl tcp --sample hello         | Did you mean spml?
            run -x SHMEM_SYMMETRIC_SIZE=abc Main      | Bad value 'abc' for shmem_symmetric_size
            """)
    void aMistakeIsRefusedOnceWithAdvice(String words, String message) {
        Result result = Command.jshmem(words.split(" ")).run().expectStatus(2);

        assertThat(result.out()).isEmpty();
        assertThat(result.err()).containsOnlyOnce(message).doesNotContain("Exception");
    }

    @Test
    void infoShowsEachValueWithItsStrongestOrigin(@TempDir Path home) throws IOException {
        Path file = Files.writeString(
                Files.createDirectory(home.resolve(".jshmem")).resolve("mca-params.conf"),
                "plm_timeout=1\nplm_rsh_agent=file\nplm_rsh_args=file\n");

        Result result = Command.jshmem("info", "plm_", "-Dplm_rsh_agent=flag")
                .env("HOME", home.toString())
                .env("JSHMEM_PLM_RSH_AGENT", "variable")
                .env("JSHMEM_PLM_RSH_ARGS", "variable")
                .run();

        assertThat(result.expectSuccess().out())
                .contains(
                        "plm_rsh_agent = flag  (-Dplm_rsh_agent)",
                        "plm_rsh_args = variable  (the variable JSHMEM_PLM_RSH_ARGS)",
                        "plm_timeout = 1  (" + file,
                        "plm_sigkill_timeout = 1s  (default)")
                .doesNotContain("memheap_dir");
    }

    @Test
    void theSettingsReferenceIsCurrent() {
        assertThat(Checkout.ROOT.resolve("docs/reference/settings.md"))
                .as("run: bin/jshmem info --format markdown > docs/reference/settings.md")
                .hasContent(Command.jshmem("info", "--format", "markdown")
                        .run()
                        .expectSuccess()
                        .out());
    }
}
