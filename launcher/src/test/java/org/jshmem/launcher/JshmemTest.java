package org.jshmem.launcher;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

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
