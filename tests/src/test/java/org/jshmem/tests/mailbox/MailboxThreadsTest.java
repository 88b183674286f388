package org.jshmem.tests.mailbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.LongAdder;
import org.jshmem.Mailbox;
import org.jshmem.Shmem;
import org.jshmem.junit.ShmemTest;
import org.jshmem.tests.conformance.Pes;
import org.jshmem.tests.mailbox.MailboxTest.Tick;

/** A mailbox may pass between threads, and refuses two at once. */
class MailboxThreadsTest {
    private record Pair(long value, long negated) {}

    /** Its accessor runs in the middle of a send. */
    private record Hooked(int n) {
        private static final ThreadLocal<Runnable> HOOK = ThreadLocal.withInitial(() -> () -> {});

        @Override
        @SuppressWarnings("UnusedMethod") // The codec calls it.
        public int n() {
            HOOK.get().run();
            return n;
        }
    }

    @ShmemTest(pes = 1)
    void everyCallIsRefusedWhileAnotherThreadEncodesOrHandles(Shmem shmem) {
        Mailbox<Hooked> mail = shmem.world().newMailbox(Hooked.class);
        List<Runnable> calls = List.of(
                () -> mail.send(new Hooked(-1), 0),
                mail::poll,
                mail::drain,
                mail::free,
                () -> mail.onMessage((_, _) -> {}));
        Runnable intrude = () -> calls.forEach(call -> assertThatThrownBy(() -> Pes.inThreads(1, _ -> call.run()))
                .cause()
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll(
                        "mailbox 1 of Hooked", Thread.currentThread().toString()));
        List<Integer> handled = new ArrayList<>();
        mail.onMessage((message, _) -> {
            handled.add(message.n);
            intrude.run();
        });
        Hooked.HOOK.set(intrude);
        mail.send(new Hooked(1), 0);
        mail.poll();
        mail.send(new Hooked(2), 0);
        mail.drain();
        assertThat(handled).containsExactly(1, 2);
    }

    @ShmemTest(
            pes = 3,
            spml = {"shm", "tcp"})
    void threadsThatTakeTurnsKeepTheOrder(Shmem shmem) throws ExecutionException, InterruptedException {
        Mailbox<Tick> mail = shmem.world().newMailbox(Tick.class);
        long[] sent = {0};
        long[] handled = {0};
        mail.onMessage((tick, _) -> assertThat(tick.n()).isEqualTo(handled[0]++));
        Pes.inThreads(4, _ -> {
            for (int i = 0; i < 25_000; i++) {
                synchronized (sent) {
                    mail.send(new Tick(sent[0]++), Pes.next(shmem));
                }
            }
        });
        mail.drain();
        assertThat(handled[0]).isEqualTo(100_000);
    }

    @ShmemTest(pes = 1)
    void racingSendsEitherThrowOrArriveWhole(Shmem shmem) throws ExecutionException, InterruptedException {
        Mailbox<Pair> mail = shmem.world().newMailbox(Pair.class);
        LongAdder sent = new LongAdder();
        long[] handled = {0, 0};
        mail.onMessage((pair, _) -> handled[pair.value() == -pair.negated() ? 0 : 1] += pair.value());
        for (int round = 0; round < 20; round++) {
            Pes.inThreads(3, _ -> {
                for (int n = 1, refused = 0; n <= 30_000 && refused < 100; n++) {
                    try {
                        mail.send(new Pair(n, -n), 0);
                        sent.add(n);
                    } catch (IllegalStateException e) {
                        assertThat(e).hasMessageContaining("One thread at a time");
                        refused++;
                    }
                }
            });
            mail.drain();
            assertThat(handled).containsExactly(sent.sum(), 0);
        }
    }
}
