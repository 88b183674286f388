package org.jshmem.tests.mailbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jshmem.tests.mailbox.MailboxTest.FLOOD;
import static org.jshmem.tests.mailbox.MailboxTest.flood;

import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import org.jshmem.Counters;
import org.jshmem.HeapExhaustedException;
import org.jshmem.Mailbox;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;
import org.jshmem.tests.conformance.Pes;
import org.jshmem.tests.mailbox.MailboxTest.Tick;
import org.junit.jupiter.api.Test;

/** Receivers that give their senders no room. */
class MailboxRoomTest {
    @ShmemTest(
            pes = 3,
            spml = {"shm", "tcp", "mixed"},
            settings = {"memheap_pool_size=1m", "shmem_mailbox_routing=on"})
    void aFullPoolStillCarriesEveryMessage(Shmem shmem) {
        Team team = shmem.world().split(0, 0);
        Mailbox<long[]> mail = shmem.world().newMailbox(long[].class);
        long[] handled = new long[shmem.nPes()];
        mail.onMessage((message, from) -> assertThat(message).containsOnly(handled[from]++));
        assertThatThrownBy(() -> {
                    while (team.mallocByte(4 << 10).length() > 0) {
                        // The arrays stay, so that no ring fits.
                    }
                })
                .isInstanceOf(HeapExhaustedException.class);
        for (int n = 0; n < 50; n++) {
            long[] message = new long[1 + 37 * n];
            Arrays.fill(message, n);
            mail.send(message, Pes.next(shmem));
            mail.send(message, Pes.previous(shmem));
        }
        shmem.barrierAll();
        mail.free();
        assertThat(handled[Pes.next(shmem)]).isEqualTo(50);
        assertThat(handled[Pes.previous(shmem)]).isEqualTo(50);
    }

    @ShmemTest(
            pes = 3,
            spml = {"shm", "tcp"})
    void receiversInLoopsOfGetsOrAtomicsDoNotBlockTheirSender(Shmem shmem) throws InterruptedException {
        Mailbox<Tick> mail = shmem.world().newMailbox(Tick.class);
        SymmetricLongArray done = shmem.mallocLong(1);
        long[] handled = {0};
        mail.onMessage((tick, _) -> assertThat(tick.n()).isEqualTo(handled[0]++));
        if (shmem.myPe() == 0) {
            flood(mail, true, 1);
            flood(mail, true, 2);
            done.atomicSet(0, 1, 0);
        }
        while ((shmem.myPe() == 1 ? done.get(0, 0) : done.atomicFetch(0, 0)) == 0) {
            Thread.sleep(1);
        }
        mail.drain();
        assertThat(handled[0]).isEqualTo(shmem.myPe() == 0 ? 0 : FLOOD);
    }

    @Test
    void aWaitForRoomHasItsOwnCounter() {
        CountDownLatch asleep = new CountDownLatch(1);
        CountDownLatch sent = new CountDownLatch(1);
        Shmem.builder().pes(2).set("monitoring_enable", "1").run(shmem -> {
            Mailbox<Tick> mail = shmem.world().newMailbox(Tick.class);
            mail.onMessage((_, _) -> {});
            if (shmem.myPe() == 0) {
                asleep.await();
                flood(mail, true, 1);
                sent.countDown();
                Counters counters = shmem.monitor().counters();
                assertThat(counters.waitCount(Counters.Wait.MAILBOX)).isPositive();
                assertThat(counters.waitCount(Counters.Wait.WAIT_UNTIL)).isZero();
            } else {
                asleep.countDown();
                sent.await();
            }
            mail.drain();
        });
    }
}
