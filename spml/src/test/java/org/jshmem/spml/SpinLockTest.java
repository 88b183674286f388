package org.jshmem.spml;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class SpinLockTest {
    /** Waking the selector takes a monitor, so a virtual thread can lose its carrier while it holds the lock. */
    @Test
    void virtualThreadsThatWaitLeaveACarrierToTheHolder() throws InterruptedException {
        SpinLock lock = new SpinLock();
        Semaphore held = new Semaphore(0);
        Semaphore resume = new Semaphore(0);
        List<Thread> threads = new ArrayList<>();
        threads.add(Thread.startVirtualThread(() -> {
            lock.lock();
            held.release();
            resume.acquireUninterruptibly();
            lock.unlock();
        }));
        held.acquire();
        int waiters = Runtime.getRuntime().availableProcessors();
        CountDownLatch waiter = new CountDownLatch(waiters);
        for (int i = 0; i < waiters; i++) {
            threads.add(Thread.startVirtualThread(() -> {
                waiter.countDown();
                lock.lock();
                lock.unlock();
            }));
        }
        waiter.await();
        Thread.sleep(20);

        resume.release();

        for (Thread thread : threads) {
            assertThat(thread.join(Duration.ofSeconds(20))).isTrue();
        }
    }
}
