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
import org.jshmem.mca.jvm.Terminal;
import org.junit.jupiter.api.Test;

class UserOutputTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final List<IOException> failures = new ArrayList<>();

    private UserOutput userOutput(boolean tagged) {
        return new UserOutput(out, OutputStream.nullOutputStream(), tagged, failures::add);
    }

    private static void write(UserOutput userOutput, int rank, String text) {
        userOutput.accept(rank, Channel.OUT, text.getBytes(UTF_8));
    }

    @Property(tries = 100, seed = "1")
    void onePesBytesPassUnchangedHoweverTheyAreCut(@ForAll byte[] bytes, @ForAll long seed) {
        out.reset();
        UserOutput userOutput = userOutput(false);
        Random random = new Random(seed);
        for (int start = 0; start < bytes.length; ) {
            int end = Math.min(bytes.length, start + 1 + random.nextInt(9));
            userOutput.accept(0, Channel.OUT, Arrays.copyOfRange(bytes, start, end));
            start = end;
        }
        write(userOutput, 0, "");
        assertThat(out.toByteArray()).isEqualTo(bytes);
    }

    @Test
    void aLineOfStatusIsShownAtOnceAndMakesWayForOtherText() {
        UserOutput terminal = new UserOutput(out, out, false, failures::add);
        String erase = Terminal.ERASE_LINE;
        terminal.accept(0, Channel.ERR, (erase + "1 of 9").getBytes(UTF_8));
        write(terminal, 1, "hello\nbye\n");
        terminal.accept(0, Channel.ERR, (erase + "2 of 9").getBytes(UTF_8));
        assertThat(out.toString(UTF_8)).isEqualTo(erase + "1 of 9" + erase + "hello\nbye\n" + erase + "2 of 9");
    }

    @Test
    void aLineWaitsForItsEnd() {
        UserOutput userOutput = userOutput(true);
        write(userOutput, 0, "a");
        write(userOutput, 1, "x\ny");
        write(userOutput, 0, "b\n\nc\n");
        assertThat(out.toString(UTF_8))
                .isEqualTo("[1,1]<stdout>:x\n[1,0]<stdout>:ab\n[1,0]<stdout>:\n[1,0]<stdout>:c\n");
    }

    @Test
    void lastWordsWithoutANewlineDoNotRunTogether() {
        UserOutput userOutput = userOutput(false);
        for (int rank = 0; rank < 2; rank++) {
            write(userOutput, rank, "bye " + rank);
            write(userOutput, rank, "");
        }
        assertThat(out.toString(UTF_8)).isEqualTo("bye 0\nbye 1");
    }

    @Test
    void aPromptIsShownEarlyAndItsLineIsTaggedOnce() {
        UserOutput userOutput = userOutput(true);
        write(userOutput, 0, "n? ");
        userOutput.showPrompt();
        assertThat(out.toString(UTF_8)).isEqualTo("[1,0]<stdout>:n? ");
        write(userOutput, 0, "ok\n");
        assertThat(out.toString(UTF_8)).isEqualTo("[1,0]<stdout>:n? ok\n");
    }

    @Test
    void anEndlessLineIsNotHeldForEver() {
        userOutput(false).accept(0, Channel.OUT, new byte[UserOutput.MAX_LINE]);
        assertThat(out.size()).isEqualTo(UserOutput.MAX_LINE);
    }

    @Test
    void aClosedStreamIsReportedOnce() throws IOException {
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();
        UserOutput userOutput = new UserOutput(closed, out, false, failures::add);
        write(userOutput, 0, "a\n");
        write(userOutput, 0, "b\n");
        assertThat(failures).hasSize(1);
    }
}
