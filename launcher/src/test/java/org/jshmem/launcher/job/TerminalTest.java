package org.jshmem.launcher.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jshmem.launcher.node.Node.Channel;
import org.junit.jupiter.api.Test;

class TerminalTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final List<IOException> failures = new ArrayList<>();

    private Terminal terminal(boolean tagged) {
        return new Terminal(out, OutputStream.nullOutputStream(), tagged, failures::add);
    }

    private static void write(Terminal terminal, int rank, String text) {
        terminal.accept(rank, Channel.OUT, text.getBytes(UTF_8));
    }

    @Property(tries = 100, seed = "1")
    void onePesBytesPassUnchangedHoweverTheyAreCut(@ForAll byte[] bytes, @ForAll long seed) {
        out.reset();
        Terminal terminal = terminal(false);
        Random random = new Random(seed);
        for (int start = 0; start < bytes.length; ) {
            int end = Math.min(bytes.length, start + 1 + random.nextInt(9));
            terminal.accept(0, Channel.OUT, Arrays.copyOfRange(bytes, start, end));
            start = end;
        }
        write(terminal, 0, "");
        assertThat(out.toByteArray()).isEqualTo(bytes);
    }

    @Test
    void aLineWaitsForItsEnd() {
        Terminal terminal = terminal(true);
        write(terminal, 0, "a");
        write(terminal, 1, "x\ny");
        write(terminal, 0, "b\n\nc\n");
        assertThat(out.toString(UTF_8))
                .isEqualTo("[1,1]<stdout>:x\n[1,0]<stdout>:ab\n[1,0]<stdout>:\n[1,0]<stdout>:c\n");
    }

    @Test
    void lastWordsWithoutANewlineDoNotRunTogether() {
        Terminal terminal = terminal(false);
        for (int rank = 0; rank < 2; rank++) {
            write(terminal, rank, "bye " + rank);
            write(terminal, rank, "");
        }
        assertThat(out.toString(UTF_8)).isEqualTo("bye 0\nbye 1");
    }

    @Test
    void aPromptIsShownEarlyAndItsLineIsTaggedOnce() {
        Terminal terminal = terminal(true);
        write(terminal, 0, "n? ");
        terminal.showPrompt();
        assertThat(out.toString(UTF_8)).isEqualTo("[1,0]<stdout>:n? ");
        write(terminal, 0, "ok\n");
        assertThat(out.toString(UTF_8)).isEqualTo("[1,0]<stdout>:n? ok\n");
    }

    @Test
    void anEndlessLineIsNotHeldForEver() {
        terminal(false).accept(0, Channel.OUT, new byte[Terminal.MAX_LINE]);
        assertThat(out.size()).isEqualTo(Terminal.MAX_LINE);
    }

    @Test
    void aClosedStreamIsReportedOnce() throws IOException {
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();
        Terminal terminal = new Terminal(closed, out, false, failures::add);
        write(terminal, 0, "a\n");
        write(terminal, 0, "b\n");
        assertThat(failures).hasSize(1);
    }
}
