package org.jshmem.tests.mailbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.Compare;
import org.jshmem.Mailbox;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.SymmetricLongArray;
import org.jshmem.Team;
import org.jshmem.data.DoubleGrid;
import org.jshmem.data.Stencil;
import org.jshmem.junit.ShmemTest;
import org.jshmem.tests.conformance.Everywhere;
import org.jshmem.tests.conformance.Pes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class MailboxTest {
    /** Far more than a ring and a sender's backlog hold. */
    static final int FLOOD = 300_000;

    record Tick(long n) {}

    @Everywhere
    public void handlersThatSendMatchAModel(Shmem shmem) {
        Team team = shmem.world().split(shmem.myPe() % 4 == 3 ? 1 : 0, -shmem.myPe());
        MailboxModel.check(team);
        team.destroy();
    }

    @Everywhere
    public void roundsDoNotMix(Shmem shmem) {
        Mailbox<Tick> mail = shmem.world().newMailbox(Tick.class);
        List<Long> handled = new ArrayList<>();
        mail.onMessage((tick, _) -> handled.add(tick.n()));
        for (long round = 0; round < 50; round++) {
            for (int pe = 0; pe < shmem.nPes(); pe++) {
                mail.send(new Tick(round), pe);
            }
            int polled = mail.poll();
            assertThat(polled).isPositive().isEqualTo(handled.size());
            mail.drain();
            assertThat(handled).hasSize(shmem.nPes()).containsOnly(round);
            handled.clear();
        }
        mail.free();
    }

    @ShmemTest(
            pes = 3,
            spml = {"shm", "tcp"})
    void volumeHangsNoOtherWait(Shmem shmem) {
        Team world = shmem.world();
        Mailbox<Tick> flooded = world.newMailbox(Tick.class);
        Mailbox<Tick> other = world.newMailbox(Tick.class);
        SymmetricLongArray flag = shmem.mallocLong(1);
        long[] handled = {0, 0};
        flooded.onMessage((tick, _) -> assertThat(tick.n()).isEqualTo(handled[0]++ % FLOOD));
        other.onMessage((_, _) -> handled[1]++);
        int me = shmem.myPe();
        List<Runnable> waits = List.of(
                shmem::barrierAll,
                other::drain,
                () -> {
                    flag.put(0, 1, Pes.next(shmem));
                    flag.waitUntil(0, Compare.EQ, 1);
                },
                () -> {
                    other.send(new Tick(0), Pes.next(shmem));
                    do {
                        other.poll();
                    } while (handled[1] == 0);
                });
        for (Runnable wait : waits) {
            flood(flooded, me == 0, 1);
            wait.run();
        }
        assertThat(handled[0]).isZero();
        flooded.drain();
        assertThat(handled[0]).isEqualTo(me == 1 ? 4L * FLOOD : 0);
    }

    @ShmemTest(
            pes = 3,
            spml = {"shm", "tcp"})
    void aMessageMayBeFarLargerThanARing(Shmem shmem) {
        Mailbox<long[]> mail = shmem.world().newMailbox(long[].class);
        List<long[]> got = new ArrayList<>();
        mail.onMessage((array, _) -> got.add(array));
        long[] large = new Random(1).longs(500_001).toArray();
        long[] changed = {1};
        mail.send(changed, Pes.next(shmem));
        changed[0] = 2;
        mail.send(large, Pes.next(shmem));
        mail.send(changed, Pes.next(shmem));
        mail.free();
        assertThat(Arrays.deepEquals(got.toArray(), new long[][] {{1}, large, {2}}))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void whatAPollSentArrivesWithNoFurtherCall(String spml) {
        CountDownLatch arrived = new CountDownLatch(1);
        Shmem.builder().pes(2).set("spml", spml).run(shmem -> {
            Mailbox<Tick> mail = shmem.world().newMailbox(Tick.class);
            mail.onMessage((_, _) -> arrived.countDown());
            if (shmem.myPe() == 0) {
                mail.send(new Tick(1), 1);
                mail.poll();
                assertThat(arrived.await(60, TimeUnit.SECONDS)).isTrue();
            }
            while (arrived.getCount() > 0) {
                mail.poll();
            }
        });
    }

    @ShmemTest(
            pes = 3,
            spml = {"shm", "tcp"})
    void aHandlersExceptionLeavesItsCallAndTheRestIsStillHandled(Shmem shmem) {
        Mailbox<Tick> mail = shmem.world().newMailbox(Tick.class);
        SymmetricLongArray caught = shmem.mallocLong(1);
        List<Long> handled = new ArrayList<>();
        mail.onMessage((tick, _) -> {
            handled.add(tick.n());
            if (tick.n() % 10 == 3) {
                throw new ArithmeticException();
            }
        });
        if (shmem.myPe() == 0) {
            LongStream.range(0, 30).forEach(n -> mail.send(new Tick(n), 1));
            mail.poll();
            // The exception does not wait for this PE to join the drain.
            caught.waitUntil(0, Compare.EQ, 1);
        }
        if (shmem.myPe() == 1) {
            for (int i = 0; i < 3; i++) {
                assertThatThrownBy(mail::drain).isInstanceOf(ArithmeticException.class);
                assertThat(Thread.currentThread().isInterrupted()).isFalse();
            }
            caught.put(0, 1, 0);
        }
        mail.drain();
        assertThat(handled)
                .isEqualTo(
                        LongStream.range(0, shmem.myPe() == 1 ? 30 : 0).boxed().toList());
    }

    @ShmemTest(pes = 1)
    void aMessageThatItsConstructorRefusesSpoilsNoOther(Shmem shmem) {
        record Few(List<String> words) {
            Few {
                assertThat(words).hasSizeLessThan(2);
            }
        }
        Mailbox<Few[]> mail = shmem.world().newMailbox(Few[].class);
        mail.onMessage((few, _) -> assertThat(few).isEmpty());
        Few grown = new Few(new ArrayList<>());
        grown.words().addAll(List.of("a", "b"));
        mail.send(new Few[] {grown, grown}, 0);
        mail.send(new Few[0], 0);
        assertThatThrownBy(mail::poll).isInstanceOf(AssertionError.class);
        assertThat(mail.poll()).isOne();
    }

    @ShmemTest(
            pes = 2,
            spml = {"shm", "tcp"})
    void aHandlerMaySendAnywhereAndDoNothingThatWaits(Shmem shmem) {
        Team world = shmem.world();
        Mailbox<Tick> first = world.newMailbox(Tick.class);
        Mailbox<Tick> second = world.newMailbox(Tick.class);
        long[] handled = {0};
        second.onMessage((_, _) -> handled[0]++);
        first.onMessage((_, from) -> {
            flood(second, true, from);
            List<Runnable> forbidden = List.of(
                    first::poll,
                    second::poll,
                    second::drain,
                    first::free,
                    shmem::barrierAll,
                    shmem::finish,
                    () -> shmem.mallocInt(1));
            forbidden.forEach(call ->
                    assertThatIllegalStateException().isThrownBy(call::run).withMessageContaining("handler"));
        });
        first.send(new Tick(0), Pes.next(shmem));
        first.drain();
        assertThat(handled[0]).isZero();
        second.drain();
        assertThat(handled[0]).isEqualTo(FLOOD);
    }

    @ShmemTest(pes = 2)
    void aHandlerIsRefusedBeforeItWaitsForPendingCalls(Shmem shmem) {
        Team team = shmem.world().split(0, 0);
        var array = shmem.mallocLong(1);
        Mailbox<Tick> mail = shmem.world().newMailbox(Tick.class);
        mail.onMessage((_, _) -> List.<Runnable>of(array::free, shmem::finish)
                .forEach(call ->
                        assertThatIllegalStateException().isThrownBy(call::run).withMessageContaining("handler")));
        if (shmem.myPe() == 0) {
            var pending = team.barrierAsync();
            mail.send(new Tick(0), 0);
            assertThat(mail.poll()).isOne();
            mail.drain();
            pending.join();
        } else {
            mail.drain();
            team.barrierAsync().join();
        }
    }

    @ShmemTest(pes = 1)
    void everyKindOfComponentArrives(Shmem shmem) {
        record Mixed(boolean z, byte b, char c, short s, int i, long l, float f, double d, String text, Mixed next) {}
        Mixed inner = new Mixed(false, (byte) -1, 'x', (short) -2, -3, -4, -0f, Double.NaN, null, null);
        Mixed outer = new Mixed(true, (byte) 1, 'y', (short) 2, 3, 4, 5, 6, "seven", inner);
        List<Mixed> arrived = new ArrayList<>();
        Mailbox<Mixed> mail = shmem.world().newMailbox(Mixed.class);
        mail.onMessage((mixed, _) -> arrived.add(mixed));
        mail.send(outer, 0);
        mail.send(inner, 0);
        mail.drain();
        assertThat(arrived).containsExactly(outer, inner);
    }

    @ShmemTest(
            pes = 2,
            spml = {"shm", "tcp"})
    void misuseIsRefused(Shmem shmem) {
        Team team = shmem.world().split(0, 0);
        Mailbox<Tick> mail = team.newMailbox(Tick.class);
        Mailbox<Tick> other = team.newMailbox(Tick.class);
        assertThatIllegalStateException()
                .isThrownBy(() -> mail.send(new Tick(0), 0))
                .withMessageContaining("onMessage");
        mail.onMessage((_, _) -> {});
        other.onMessage((_, _) -> {});
        assertThatIllegalArgumentException().isThrownBy(() -> mail.send(new Tick(0), 2));
        assertThatIllegalArgumentException().isThrownBy(() -> mail.send(new Tick(0), -1));
        assertThatNullPointerException().isThrownBy(() -> mail.send(null, 0));
        assertThatThrownBy(shmem.myPe() == 0 ? mail::drain : other::drain)
                .isInstanceOf(CollectiveMismatchException.class)
                .hasMessageContainingAll("PE 0 calls drain() of mailbox 1 of Tick", "mailbox 2");
        mail.free();
        List<Runnable> calls = List.of(() -> mail.send(new Tick(0), 0), mail::poll, mail::drain, mail::free);
        calls.forEach(
                call -> assertThatIllegalStateException().isThrownBy(call::run).withMessageContaining("freed"));
        team.destroy();
        assertThatIllegalStateException().isThrownBy(other::poll).withMessageContaining("destroyed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void anInterruptEndsASendOrADrainAndLosesNothing(String spml) {
        CountDownLatch started = new CountDownLatch(1);
        CountDownLatch interrupted = new CountDownLatch(1);
        Shmem.builder().pes(2).set("spml", spml).run(shmem -> {
            Mailbox<Tick> mail = shmem.world().newMailbox(Tick.class);
            long[] count = {0};
            mail.onMessage((tick, _) -> assertThat(tick.n()).isEqualTo(count[0]++));
            if (shmem.myPe() == 0) {
                started.await();
                Thread.currentThread().interrupt();
                assertThatThrownBy(() -> {
                            while (count[0] < FLOOD) {
                                mail.send(new Tick(count[0]++), 1);
                            }
                        })
                        .isInstanceOf(ShmemException.class)
                        .hasMessageEndingWith("room in mailbox 1 of Tick, which PE 1 is not reading");
                assertThatThrownBy(mail::drain).hasMessageContainingAll("interrupted", "drain() of mailbox 1");
                assertThat(Thread.interrupted()).isTrue();
                interrupted.countDown();
            }
            if (shmem.myPe() == 1) {
                started.countDown();
                interrupted.await();
            }
            mail.drain();
            assertThat(shmem.world().reduce(ReduceOp.SUM, count[0])).isEqualTo(2 * count[0]);
        });
    }

    @Test
    void aHandlersExceptionFailsTheJobAndEndsAWaitingSend() {
        assertThatThrownBy(() -> Shmem.builder().pes(3).run(shmem -> {
                    Mailbox<Tick> mail = shmem.world().newMailbox(Tick.class);
                    mail.onMessage((_, _) -> {
                        throw new ArithmeticException("from the handler");
                    });
                    while (shmem.myPe() == 0) {
                        mail.send(new Tick(0), 1);
                    }
                    mail.drain();
                }))
                .hasMessageContaining("PE 1")
                .hasCauseInstanceOf(ArithmeticException.class);
    }

    @Tag("slow")
    @Test
    void freedMailboxesGiveTheirMemoryBackAndIdlePeersTakeLittle() {
        // A ring for each of 69 peers would not fit; nor would the rings of 50 mailboxes. 70 PEs need two doorbell
        // words.
        Shmem.builder().pes(70).set("memheap_pool_size", "1m").run(shmem -> {
            List<Mailbox<Tick>> open = IntStream.range(0, 3)
                    .mapToObj(_ -> shmem.world().newMailbox(Tick.class))
                    .toList();
            List<Integer> senders = new ArrayList<>();
            for (Mailbox<Tick> mail : open) {
                mail.onMessage((_, from) -> senders.add(from));
                mail.send(new Tick(0), Pes.next(shmem));
                mail.drain();
            }
            assertThat(senders).hasSize(3).containsOnly(Pes.previous(shmem));
        });
        Shmem.builder().pes(2).set("memheap_pool_size", "1m").run(shmem -> {
            for (int i = 0; i < 50; i++) {
                Mailbox<Tick> mail = shmem.world().newMailbox(Tick.class);
                mail.onMessage((_, _) -> {});
                mail.send(new Tick(0), Pes.next(shmem));
                mail.free();
            }
        });
    }

    @ShmemTest(
            pes = 3,
            spml = {"shm", "tcp"})
    void aDrainAnswersWhileTheTeamHasAPendingCall(Shmem shmem) {
        Mailbox<Tick> mail = shmem.world().newMailbox(Tick.class);
        List<Long> answers = new ArrayList<>();
        mail.onMessage((tick, from) -> {
            if (shmem.myPe() == 0) {
                mail.send(new Tick(-tick.n()), from);
            } else {
                answers.add(tick.n());
            }
        });
        for (Runnable end : List.<Runnable>of(mail::drain, mail::free)) {
            answers.clear();
            if (shmem.myPe() > 0) {
                mail.send(new Tick(shmem.myPe()), 0);
                while (answers.isEmpty()) {
                    mail.poll();
                }
                assertThat(answers).containsExactly((long) -shmem.myPe());
            }
            var barrier = shmem.world().barrierAsync();
            end.run();
            assertThat(barrier).isDone();
        }
    }

    @Test
    void aHandlerThatInterruptsItselfAndThrowsEndsAWaitingSendWithItsOwnException() {
        CountDownLatch failed = new CountDownLatch(1);
        Shmem.builder().pes(2).run(shmem -> {
            Mailbox<Tick> mail = shmem.world().newMailbox(Tick.class);
            Thread sender = Thread.currentThread();
            mail.onMessage((tick, _) -> {
                if (tick.n() < 0) {
                    sender.interrupt();
                    throw new ArithmeticException();
                }
            });
            if (shmem.myPe() == 0) {
                assertThatThrownBy(() -> {
                            while (failed.getCount() > 0) {
                                mail.send(new Tick(0), 1);
                            }
                        })
                        .isInstanceOf(ArithmeticException.class);
                assertThat(Thread.interrupted()).isTrue();
                failed.countDown();
            } else {
                // Long enough for PE 0 to fill the ring, though the test holds if it has not.
                Thread.sleep(100);
                mail.send(new Tick(-1), 0);
                mail.poll();
                assertThat(failed.await(60, TimeUnit.SECONDS)).isTrue();
            }
            mail.drain();
        });
    }

    @ShmemTest(pes = 3, spml = "shm")
    void aHandlerMayNotExchangeHalos(Shmem shmem) {
        DoubleGrid u = DoubleGrid.builder(shmem, 6, 6).build();
        DoubleGrid v = u.like();
        Mailbox<Tick> mail = shmem.world().newMailbox(Tick.class);
        mail.onMessage((_, _) -> {
            assertThatIllegalStateException().isThrownBy(u::exchangeHalos);
            assertThatIllegalStateException().isThrownBy(() -> u.apply(Stencil.of(new double[][] {{1}}), v));
        });
        mail.send(new Tick(0), shmem.myPe());
        assertThat(mail.poll()).isOne();
        mail.drain();
        u.exchangeHalos();
    }

    static void flood(Mailbox<Tick> mail, boolean sends, int to) {
        for (long n = 0; sends && n < FLOOD; n++) {
            mail.send(new Tick(n), to);
        }
    }
}
