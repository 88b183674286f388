package org.jshmem.tests.mailbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.jshmem.Checkpoint;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.Compare;
import org.jshmem.Mailbox;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;
import org.jshmem.tests.conformance.Pes;
import org.jshmem.tests.mailbox.MailboxTest.Tick;
import org.junit.jupiter.api.io.TempDir;

/** No call drops a message, and {@code drainAll} handles those that pass between mailboxes. */
class UnhandledMessagesTest {
    private record Reply(long hopsLeft) {}

    @ShmemTest(
            pes = {1, 3},
            spml = {"shm", "tcp"})
    void callsThatWouldLoseAMessageThrowOnAllPesAndChangeNothing(Shmem shmem, @TempDir Path folder) {
        int last = shmem.nPes() - 1;
        // PE 0 is outside the last PE's team, unless it is alone.
        Team team = shmem.world().split(shmem.myPe() == 0 ? 0 : 1, 0);
        Mailbox<Reply> innocent = shmem.world().newMailbox(Reply.class);
        Mailbox<Tick> mail = team.newMailbox(Tick.class);
        long[] handled = {0};
        innocent.onMessage((_, _) -> {});
        mail.onMessage((_, _) -> handled[0]++);
        innocent.send(new Reply(0), 0);
        innocent.drain();
        Checkpoint checkpoint = shmem.checkpoint(Path.of(shmem.world().broadcast(String.class, folder.toString(), 0)))
                .add("cells", shmem.mallocLong(1));
        for (int count : new int[] {1, MailboxTest.FLOOD}) {
            handled[0] = 0;
            for (int n = 0; shmem.myPe() == last && n < count; n++) {
                mail.send(new Tick(n), 0);
            }
            List<Runnable> calls = List.of(() -> checkpoint.save(1), checkpoint::restore, shmem::finish);
            calls.forEach(UnhandledMessagesTest::assertRefused);
            if (shmem.myPe() > 0 || last == 0) {
                assertRefused(team::destroy);
            }
            mail.drain();
            assertThat(handled[0]).isEqualTo(shmem.myPe() == Math.min(1, last) ? count : 0);
        }
        assertThat(checkpoint.restore()).isEmpty();
        checkpoint.save(1);
        team.destroy();
    }

    @ShmemTest(
            pes = 3,
            spml = {"shm", "tcp"})
    void messagesThatPollsHandledNeedNoDrainEvenIfTheHandlerThrew(Shmem shmem) {
        Team team = shmem.world().split(0, 0);
        team.newMailbox(Reply.class).free();
        Mailbox<Tick> mail = team.newMailbox(Tick.class);
        mail.onMessage((_, _) -> {
            throw new ArithmeticException();
        });
        mail.send(new Tick(0), Pes.next(shmem));
        assertThatThrownBy(() -> {
                    while (mail.poll() == 0) {
                        Thread.onSpinWait();
                    }
                })
                .isInstanceOf(ArithmeticException.class);
        team.destroy();
    }

    @ShmemTest(
            pes = {1, 2, 5},
            spml = {"shm", "tcp", "mixed"})
    void drainAllEndsChainsThatSeparateDrainsLeave(Shmem shmem) {
        Mailbox<Tick> requests = shmem.world().newMailbox(Tick.class);
        Mailbox<Reply> replies = shmem.world().newMailbox(Reply.class);
        int[] ended = {0};
        requests.onMessage((request, from) -> replies.send(new Reply(request.n()), from));
        replies.onMessage((reply, from) -> {
            if (reply.hopsLeft() == 0) {
                ended[0]++;
            } else {
                requests.send(new Tick(reply.hopsLeft() - 1), (from + 1) % shmem.nPes());
            }
        });
        for (int round = 1; round <= 3; round++) {
            for (int i = 0; i < 100; i++) {
                requests.send(new Tick(i % 20), Pes.next(shmem));
            }
            if (round == 2) {
                requests.drain();
                replies.drain();
                assertRefused(shmem::finish);
            }
            if (shmem.myPe() % 2 == 0) {
                Mailbox.drainAll(requests, replies);
            } else {
                Mailbox.drainAll(replies, requests, replies);
            }
            assertThat(ended[0]).isEqualTo(100 * round);
        }
    }

    @ShmemTest(
            pes = 2,
            spml = {"shm", "tcp"})
    void aHandlersExceptionLeavesDrainAllBeforeTheOthersJoin(Shmem shmem) {
        Mailbox<Tick> requests = shmem.world().newMailbox(Tick.class);
        Mailbox<Reply> replies = shmem.world().newMailbox(Reply.class);
        SymmetricLongArray caught = shmem.mallocLong(1);
        requests.onMessage((_, from) -> replies.send(new Reply(0), from));
        replies.onMessage((_, _) -> {
            throw new ArithmeticException();
        });
        if (shmem.myPe() == 0) {
            requests.send(new Tick(0), 1);
            assertThatThrownBy(() -> Mailbox.drainAll(requests, replies)).isInstanceOf(ArithmeticException.class);
            assertThat(Thread.currentThread().isInterrupted()).isFalse();
            caught.put(0, 1, 1);
        } else {
            while (!caught.test(0, Compare.EQ, 1)) {
                requests.poll();
                replies.poll();
            }
        }
        Mailbox.drainAll(requests, replies);
    }

    @ShmemTest(pes = 2)
    void drainAllRefusesOtherTeamsAndOtherMailboxes(Shmem shmem) {
        Mailbox<Tick> first = shmem.world().newMailbox(Tick.class);
        Mailbox<Tick> second = shmem.world().newMailbox(Tick.class);
        Mailbox<Tick> foreign = shmem.world().split(0, 0).newMailbox(Tick.class);
        List.of(first, second, foreign).forEach(mail -> mail.onMessage((_, _) -> {}));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Mailbox.drainAll(first, foreign))
                .withMessageContaining("one team");
        assertThatThrownBy(() -> Mailbox.drainAll(first, shmem.myPe() == 0 ? first : second))
                .isInstanceOf(CollectiveMismatchException.class)
                .hasMessageContaining("mailbox 1 of Tick and mailbox 2 of Tick");
        Mailbox.drainAll();
        Mailbox.drainAll(first, second);
    }

    @ShmemTest(pes = 1)
    void aHandlerThatHasSeenPartOfARoundStaysUntilTheDrain(Shmem shmem) {
        Mailbox<Tick> mail = shmem.world().newMailbox(Tick.class);
        mail.onMessage((_, _) -> {});
        mail.send(new Tick(0), 0);
        mail.poll();
        assertThatIllegalStateException()
                .isThrownBy(() -> mail.onMessage((_, _) -> {}))
                .withMessageContaining("drain()");
        mail.drain();
        mail.onMessage((_, _) -> {});
    }

    private static void assertRefused(Runnable call) {
        assertThatIllegalStateException()
                .isThrownBy(call::run)
                .withMessageContainingAll("mailbox ", " of Tick, on the team of", "drain()");
    }
}
