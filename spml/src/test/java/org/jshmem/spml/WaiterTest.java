package org.jshmem.spml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jshmem.bootstrap.job.Job;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.bootstrap.threads.ThreadJobState;
import org.jshmem.mca.errors.Fault;
import org.junit.jupiter.api.Test;

class WaiterTest {
    private final Job job = ThreadJobState.create(1).getFirst();

    private static void await(Waiter waiter, BooleanSupplier done) {
        for (long state = Waiter.START; !done.getAsBoolean(); ) {
            state = waiter.idle(state, (a, _) -> "ticket " + a, 7, 0);
        }
    }

    private Waiter waiter() {
        return new Waiter(job, false, new StallReporter(job, Duration.ZERO));
    }

    @Test
    void aWaitEndsWithTheJobAndNamesTheCause() {
        job.end(JobEnding.failure(0, "PE 0 fell over", ""));
        Fault fault = catchThrowableOfType(Fault.class, () -> await(waiter(), () -> false));
        assertThat(fault.kind()).isEqualTo(Fault.FaultKind.PEER_FAILED);
        assertThat(fault).hasMessage("PE 0 fell over");
    }

    @Test
    void anInterruptEndsAWaitAndStaysSet() {
        Thread.currentThread().interrupt();
        Fault fault = catchThrowableOfType(Fault.class, () -> await(waiter(), () -> false));
        assertThat(Thread.interrupted()).isTrue();
        assertThat(fault.kind()).isEqualTo(Fault.FaultKind.INTERRUPTED);
        assertThat(fault).hasMessageContaining("ticket 7");
    }

    @Test
    void aWaitForAReplyOutlastsAnInterruptAndIsCheckedDespiteTraffic() {
        AtomicBoolean checked = new AtomicBoolean();
        WaitReason reply = new WaitReason() {
            @Override
            public String describe(long a, long b) {
                return "a reply";
            }

            @Override
            public void check(long a, long b) {
                checked.set(true);
            }

            @Override
            public boolean endsByItself() {
                return true;
            }
        };
        Waiter waiter = waiter();
        waiter.addTransport(new TransportProgress() {
            @Override
            public boolean poll() {
                return true;
            }

            @Override
            public void handOver() {
                throw new AssertionError("a wait that has traffic does not sleep");
            }
        });
        Thread.currentThread().interrupt();
        for (long state = Waiter.START; !checked.get(); ) {
            state = waiter.idle(state, reply, 0, 0);
        }
        assertThat(Thread.interrupted()).isTrue();
    }

    /** Each interrupted thread must free its carrier, or the last virtual thread would never run. */
    @Test
    void interruptedVirtualThreadsThatWaitLetOthersRun() throws InterruptedException {
        int waiters = 4 * Runtime.getRuntime().availableProcessors();
        CountDownLatch started = new CountDownLatch(waiters);
        List<Thread> threads = new ArrayList<>();
        AtomicInteger stillInterrupted = new AtomicInteger();
        for (int i = 0; i < waiters; i++) {
            threads.add(Thread.startVirtualThread(() -> {
                Thread.currentThread().interrupt();
                for (started.countDown(); started.getCount() > 0; ) {
                    Waiter.nap(100_000);
                }
                stillInterrupted.addAndGet(Thread.interrupted() ? 1 : 0);
            }));
        }
        for (Thread thread : threads) {
            thread.join();
        }
        assertThat(stillInterrupted).hasValue(waiters);
    }

    @Test
    void aWaitEndsWhenItsPeLeaves() {
        Waiter waiter = waiter();
        waiter.close();
        assertThat(catchThrowableOfType(IllegalStateException.class, () -> await(waiter, () -> false)))
                .hasMessageContaining("left its job");
    }

    @Test
    void aWaitDrivesTheTransportAndHandsOverBeforeItSleeps() {
        AtomicBoolean polled = new AtomicBoolean();
        AtomicBoolean handedOver = new AtomicBoolean();
        Waiter waiter = waiter();
        waiter.addTransport(new TransportProgress() {
            @Override
            public boolean poll() {
                polled.set(true);
                return false;
            }

            @Override
            public void handOver() {
                handedOver.set(true);
            }
        });
        await(waiter, handedOver::get);
        assertThat(polled).isTrue();
    }

    @Test
    void aWaiterSaysWhatItWaitsForAndWhere() {
        StallReporter stallReporter = new StallReporter(job, Duration.ZERO);
        CompletableFuture<String> answer = CompletableFuture.supplyAsync(() -> {
            String activity;
            do {
                activity = stallReporter.activity();
            } while (activity.startsWith("is not waiting"));
            return activity;
        });
        await(new Waiter(job, true, stallReporter), answer::isDone);
        assertThat(answer.join()).contains("waits for ticket 7 at", "WaiterTest.java:");
    }
}
