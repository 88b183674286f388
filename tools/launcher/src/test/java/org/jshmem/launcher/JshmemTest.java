package org.jshmem.launcher;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JshmemTest {
    @Test
    void aMisspeltOptionIsNoCallForHelp() {
        assertThat(output(2, "run", "-hots", "a", "App.java")).contains("no option '-hots'. Did you mean -host?");
        assertThat(output(0, "run", "-host", "a", "-h")).startsWith("Usage");
    }

    @Test
    void anOptionIsCalledWhatTheUserCalledIt() {
        assertThat(output(2, "run", "-n", "two", "App.java")).contains("option '-n': 'two'");
    }

    @Test
    void helpLeavesOutTheSpellingsWithOneDash() {
        assertThat(output(0, "run", "--help")).contains(" --map-by", " -np").doesNotContain(" -map-by");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --min-pes 2 A                                     | Add --max-restarts
            --max-restarts 1 --min-pes 0 A                    | expected 1 or more
            --max-restarts 1 --min-pes 3 -n 2 --dry-run       | --min-pes 3 is more than the job has (2 PEs)
            --max-restarts 1 --min-pes 1 -n 1 A : -n 1 B      | does not go with several programs
            --debug first A                                   | Bad value 'first' for --debug
            --debug 0:65536 A                                 | port up to 65535
            A : -n 1 B                                        | needs its own -n
            -n 1 A : -n 0 B                                   | cannot have 0 PEs
            -n 1 A : -n two B                                 | 'two' is not an int
            -n 1 A : -n 1 --host b B                          | '--host' cannot follow the ':'
            -n 1 A : -n 1 B : -np                             | Missing required parameter
            """)
    void aBadJobIsRefusedWithTheCause(String line, String cause) {
        assertThat(output(2, ("run " + line).split(" "))).contains(cause);
    }

    @Test
    void aRankFileRefusesMinPesUnderEitherOfItsNames(@TempDir Path folder) throws IOException {
        Path ranks = Files.writeString(folder.resolve("ranks"), "rank 0=localhost slot=0");
        for (String option : List.of("--rankfile=" + ranks, "--map-by=rankfile:file=" + ranks)) {
            assertThat(output(2, "run", "--max-restarts=1", "--min-pes=1", option, "A"))
                    .contains("does not go with a rank file");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -n 1 A : -n 2 B x : -np 3 -jar c.jar : -n 4 D | 10
            -n 1 A : B -n 2                               | 1
            -n 1 A x: -n 2 :                              | 1
            -n 1 A -- : -n 2 B                            | 1
            -n 1 -- A : -n 2 B                            | 1
            -n 1 A : -n 2 -- B : -n 3 C                   | 3
            """)
    void aColonStartsAProgramOnlyBeforeACountAndNeverAfterTwoDashes(String line, int pes) {
        assertThat(output(0, ("run --dry-run --format tsv " + line).split(" "))).hasLineCount(pes);
    }

    /** No locale has a NUL in file names. */
    @Test
    void aFileNameThatTheLocaleLacksIsRefusedWithAdvice() {
        assertThat(output(2, "run", "\0.java")).contains("LC_ALL=C.UTF-8");
        assertThat(output(2, "topo", "--sysroot", "\0")).contains("LC_ALL=C.UTF-8");
    }

    @Test
    void theReferencePageIsUtf8OnAnAsciiTerminal() {
        assertThat(output(0, "info", "--format", "markdown")).contains("| `spml` † |");
    }

    private static String output(int status, String... words) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        PrintStream out = System.out;
        PrintStream err = System.err;
        try (PrintStream both = new PrintStream(bytes, true, US_ASCII)) {
            System.setOut(both);
            System.setErr(both);
            assertThat(Jshmem.execute(words)).isEqualTo(status);
        } finally {
            System.setOut(out);
            System.setErr(err);
        }
        return bytes.toString(UTF_8);
    }
}
