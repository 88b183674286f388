package org.jshmem.tests.mailbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jshmem.Counters.Operation.INTERNAL;
import static org.jshmem.tests.mailbox.MailboxTest.FLOOD;
import static org.jshmem.tests.mailbox.MailboxTest.flood;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.stream.IntStream;
import org.jshmem.Counters;
import org.jshmem.Mailbox;
import org.jshmem.Shmem;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;
import org.jshmem.tests.mailbox.MailboxTest.Tick;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Mailboxes that send through one PE of each other host. The hosts are runs of PEs that share memory. */
@Timeout(200)
class MailboxRoutingTest {
    private static final String ROUTED = "shmem_mailbox_routing=on";
    private static final String HOSTS_OF_THREE = "spml_shm_group_size=3";

    /** It gives rings of 16 KiB and windows of 32 KiB. */
    private static final String SMALL_POOL = "memheap_pool_size=1m";

    /** The most that any PE did. */
    private record Traffic(long peers, long remotePeers, long remoteOperations) {}

    @ShmemTest(
            pes = 8,
            spml = "shm,tcp",
            settings = {ROUTED, HOSTS_OF_THREE, "memheap_pool_size=4m"})
    void unevenHostsMatchTheModel(Shmem shmem) {
        MailboxModel.check(shmem.world());
        // Hosts of 3, 1 and 2 PEs whose ranks are mixed, and a team of one host.
        Team team = shmem.world().split(shmem.myPe() == 4 || shmem.myPe() == 5 ? 1 : 0, shmem.myPe() * 3 % 8);
        MailboxModel.check(team);
    }

    @ShmemTest(
            pes = 5,
            spml = {"shm,tcp"},
            settings = {ROUTED, HOSTS_OF_THREE})
    void roundsDoNotMixAndMessagesMayBeLarge(Shmem shmem) {
        new MailboxTest().roundsDoNotMix(shmem);
        new MailboxTest().aMessageMayBeFarLargerThanARing(shmem);
    }

    @ShmemTest(
            pes = 5,
            spml = "shm,tcp",
            settings = {ROUTED, HOSTS_OF_THREE})
    void aFloodHangsNeitherABarrierNorTheEndOfATeamOrJob(Shmem shmem) {
        Team team = shmem.world().split(0, 0);
        Mailbox<Tick> mail = team.newMailbox(Tick.class);
        long[] handled = {0};
        mail.onMessage((tick, _) -> assertThat(tick.n()).isEqualTo(handled[0]++));
        flood(mail, shmem.myPe() == 0, 4);
        shmem.barrierAll();
        mail.drain();
        assertThat(handled[0]).isEqualTo(shmem.myPe() == 4 ? FLOOD : 0);
        flood(mail, shmem.myPe() == 0, 4);
        assertThatThrownBy(team::destroy).hasMessageContaining("would drop");
        assertThatThrownBy(shmem::finish).hasMessageContaining("would drop");
        handled[0] = 0;
        mail.drain();
        team.destroy();
    }

    /** PE 3 relays for PE 0. Only PE 5 calls the library, by polls alone, while its messages are under way. */
    @Test
    void aSleepingRelayOrReceiverHoldsUpNobodyElseAndIsSentLittle() {
        CountDownLatch asleep = new CountDownLatch(4);
        CountDownLatch arrived = new CountDownLatch(1);
        CountDownLatch checked = new CountDownLatch(1);
        job(6, ROUTED, HOSTS_OF_THREE, SMALL_POOL).run(shmem -> {
            Mailbox<Tick> mail = shmem.world().newMailbox(Tick.class);
            long[] handled = {0};
            mail.onMessage((tick, _) -> {
                assertThat(tick.n()).isEqualTo(handled[0]++);
                // A handler's sends do not wait for room.
                flood(mail, shmem.myPe() == 0, 4);
                for (int n = 0; shmem.myPe() == 0 && n < FLOOD / 10; n++) {
                    mail.send(new Tick(n), 5);
                }
            });
            if (shmem.myPe() == 0) {
                await(asleep);
                mail.send(new Tick(0), 0);
                mail.poll();
                await(arrived);
                Counters counters = shmem.monitor().counters();
                assertThat(counters.bytes(INTERNAL, 3)).isBetween(8L * FLOOD / 10, 8L * FLOOD / 10 + (64 << 10));
                Thread.currentThread().interrupt();
                assertThatThrownBy(() -> mail.send(new Tick(FLOOD), 4)).hasMessageEndingWith("PE 4 is not reading");
                assertThat(Thread.interrupted()).isTrue();
                checked.countDown();
            } else if (shmem.myPe() == 5) {
                while (handled[0] < FLOOD / 10) {
                    mail.poll();
                }
                arrived.countDown();
            } else {
                asleep.countDown();
                await(checked);
            }
            mail.drain();
            assertThat(handled[0])
                    .isEqualTo(List.of(1, 0, 0, 0, FLOOD + 1, FLOOD / 10)
                            .get(shmem.myPe())
                            .longValue());
        });
    }

    @Tag("slow")
    @Test
    void manyHostsRouteByDefaultWithFewerPeersAndMessages() {
        Traffic routed = allToAll("auto");
        Traffic direct = allToAll("off");
        assertThat(direct.remotePeers()).isEqualTo(56);
        assertThat(routed.remotePeers()).isEqualTo(7);
        assertThat(routed.peers()).as("each peer has a ring").isEqualTo(7 + 7);
        assertThat(routed.remoteOperations()).isLessThan(direct.remoteOperations() / 4);
    }

    @Tag("slow")
    @Test
    void aDrainTakesALogarithmicNumberOfSteps() {
        // The logarithm doubles, and a small team takes a shorter way. A linear cost would grow eightfold.
        assertThat(operationsOfADrain(64)).isPositive().isLessThanOrEqualTo(3 * operationsOfADrain(8));
    }

    /** Each of 64 PEs on 8 hosts sends a message to all, and polls. No collective comes into the counts. */
    private static Traffic allToAll(String routing) {
        LongAccumulator peers = greatest();
        LongAccumulator remotePeers = greatest();
        LongAccumulator remoteOperations = greatest();
        CountDownLatch reset = new CountDownLatch(64);
        CountDownLatch received = new CountDownLatch(64);
        job(64, "shmem_mailbox_routing=" + routing, "spml_shm_group_size=8").run(shmem -> {
            Mailbox<Tick> mail = shmem.world().newMailbox(Tick.class);
            List<Integer> senders = new ArrayList<>();
            mail.onMessage((tick, from) -> {
                assertThat(tick.n()).isEqualTo(64L * from + shmem.myPe());
                senders.add(from);
            });
            shmem.monitor().reset();
            reset.countDown();
            await(reset);
            IntStream.range(0, 64).forEach(pe -> mail.send(new Tick(64L * shmem.myPe() + pe), pe));
            while (senders.size() < 64) {
                mail.poll();
                Thread.sleep(10);
            }
            received.countDown();
            await(received);
            Counters counters = shmem.monitor().counters();
            int[] used = IntStream.range(0, 64)
                    .filter(pe -> counters.count(INTERNAL, pe) > 0)
                    .toArray();
            int[] remote =
                    IntStream.of(used).filter(pe -> pe / 8 != shmem.myPe() / 8).toArray();
            peers.accumulate(used.length);
            remotePeers.accumulate(remote.length);
            remoteOperations.accumulate(IntStream.of(remote)
                    .mapToLong(pe -> counters.count(INTERNAL, pe))
                    .sum());
            assertThat(senders).doesNotHaveDuplicates();
        });
        return new Traffic(peers.get(), remotePeers.get(), remoteOperations.get());
    }

    /** The most that any PE sends in a drain that finds nothing under way, with each PE on a host of its own. */
    private static long operationsOfADrain(int pes) {
        LongAccumulator most = greatest();
        job(pes, "spml=tcp").run(shmem -> {
            Mailbox<Tick> mail = shmem.world().newMailbox(Tick.class);
            mail.onMessage((_, _) -> {});
            shmem.monitor().reset();
            mail.drain();
            most.accumulate(shmem.monitor().counters().count(INTERNAL));
        });
        return most.get();
    }

    private static Shmem.Builder job(int pes, String... settings) {
        Shmem.Builder builder = Shmem.builder().pes(pes).set("monitoring_enable", "2");
        for (String setting : settings) {
            builder = builder.set(setting.split("=")[0], setting.split("=")[1]);
        }
        return builder;
    }

    private static LongAccumulator greatest() {
        return new LongAccumulator(Math::max, 0);
    }

    private static void await(CountDownLatch latch) throws InterruptedException {
        assertThat(latch.await(100, TimeUnit.SECONDS)).isTrue();
    }
}
