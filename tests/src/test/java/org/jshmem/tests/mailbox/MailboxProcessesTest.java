package org.jshmem.tests.mailbox;

import static org.assertj.core.api.Assertions.assertThat;

import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Running;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What only a JVM of its own can show about mailboxes. */
@Tag("slow")
class MailboxProcessesTest {
    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void aFloodFitsASmallHeapAndAStallReportNamesThePeThatDoesNotRead(String spml) throws Exception {
        try (Running job = Command.java("-Xmx64m", "-Dshmem_pes=2", "-Dspml=" + spml, "-Dshmem_stall_timeout=1s")
                .args(MailboxLoadProgram.class.getName(), "flood")
                .start()) {
            job.awaitUntil(
                    "a report", () -> job.err().contains("room in mailbox 1 of byte[], which PE 1 is not reading"));
            job.stdin().close();
            assertThat(job.await().expectSuccess().outLines()).containsExactly("400 MiB");
        }
    }

    @Test
    void aLoopThatMostlyPollsAllocatesNoRecord() {
        assertThat(Command.java("-Dshmem_pes=1")
                        .args(MailboxLoadProgram.class.getName(), "polls")
                        .withFullJit()
                        .run()
                        .expectSuccess()
                        .outLines())
                .containsExactly("0 bytes per message");
    }

    @ParameterizedTest
    @CsvSource({"shm, garbage", "tcp, garbage", "shm, ping-pong"})
    void recordsOfPrimitivesAreNeverAllocated(String spml, String load) {
        assertThat(Command.jshmem("run", "-n", "2", "-Dspml=" + spml)
                        .program(MailboxLoadProgram.class, load)
                        .withFullJit()
                        .run()
                        .expectSuccess()
                        .outLines())
                .containsExactly("0 bytes per message");
    }
}
