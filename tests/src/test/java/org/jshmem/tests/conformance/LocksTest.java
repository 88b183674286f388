package org.jshmem.tests.conformance;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.concurrent.FutureTask;
import org.jshmem.Compare;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLock;
import org.jshmem.SymmetricLongArray;
import org.jshmem.junit.ShmemTest;

@SuppressWarnings("LockNotBeforeTry") // A failure ends the job, and its locks with it.
class LocksTest {
    @Everywhere
    void eachHolderSeesADistinctCount(Shmem shmem) throws Exception {
        SymmetricLock lock = shmem.newLock(shmem.nPes() - 1);
        SymmetricLongArray counter = shmem.mallocLong(1);
        long[] seen = new long[shmem.nPes() * 2 * 5];
        Pes.inThreads(2, _ -> {
            for (int i = 0; i < 5; i++) {
                lock.lock();
                try {
                    long count = counter.get(0, 0);
                    seen[(int) count]++;
                    counter.put(0, count + 1, 0);
                } finally {
                    lock.unlock();
                }
            }
        });
        shmem.world().reduce(ReduceOp.SUM, seen);
        assertThat(seen).containsOnly(1);
        lock.free();
    }

    @Everywhere
    void spinningOnTryLockExcludesToo(Shmem shmem) {
        SymmetricLongArray counter = shmem.mallocLong(1);
        for (int round = 1; round <= 2; round++) {
            SymmetricLock lock = shmem.newLock();
            while (!lock.tryLock()) {
                Thread.onSpinWait();
            }
            for (int pe = 0; pe < shmem.nPes(); pe++) {
                counter.put(0, counter.get(0, pe) + 1, pe);
            }
            lock.unlock();
            lock.free();
            assertThat(counter.getLocal(0)).isEqualTo((long) round * shmem.nPes());
        }
    }

    @ShmemTest(
            pes = 4,
            spml = {"shm", "tcp", "mixed"})
    void aHolderThatAsksAgainGoesBehindThoseWhoWait(Shmem shmem) throws Exception {
        SymmetricLock lock = shmem.newLock(0);
        SymmetricLongArray turn = shmem.mallocLong(1);
        SymmetricLongArray tickets = shmem.mallocLong(1);
        int place = (4 - shmem.myPe()) % 4;
        turn.waitUntil(0, Compare.EQ, place);
        if (place == 0) {
            lock.lock();
            turn.atomicSet(0, 1, 3);
            turn.waitUntil(0, Compare.EQ, 4);
            lock.unlock();
            assertThat(takeTicket(lock, tickets)).isEqualTo(3);
        } else {
            FutureTask<Long> ticket = new FutureTask<>(() -> takeTicket(lock, tickets));
            awaitQueued(Thread.ofPlatform().daemon().start(ticket));
            shmem.quiet();
            turn.atomicSet(0, place + 1, shmem.myPe() - 1);
            assertThat(ticket.get()).isEqualTo(place - 1);
        }
    }

    @ShmemTest(pes = 3)
    void aWaiterThatGivesUpStrandsNobody(Shmem shmem) throws InterruptedException {
        SymmetricLock lock = shmem.newLock();
        if (shmem.myPe() == 0) {
            lock.lock();
        }
        shmem.barrierAll();
        if (shmem.myPe() == 1) {
            assertThat(lock.tryLock()).isFalse();
            assertThat(lock.tryLock(20, MILLISECONDS)).isFalse();
            assertThat(lock.tryLock(1, MILLISECONDS)).isFalse();
        } else if (shmem.myPe() == 2) {
            Thread self = Thread.currentThread();
            var _ = Pes.start(() -> {
                awaitQueued(self);
                self.interrupt();
                return true;
            });
            assertThatThrownBy(lock::lockInterruptibly).isInstanceOf(InterruptedException.class);
            assertThat(self.isInterrupted()).isFalse();
        }
        shmem.barrierAll();
        if (shmem.myPe() == 0) {
            lock.unlock();
        }
        assertThat(lock.tryLock(50, SECONDS)).isTrue();
        lock.unlock();
        lock.free();
    }

    @ShmemTest(pes = 2)
    void lockAndUnlockOutlastAnInterruptAndKeepIt(Shmem shmem) {
        SymmetricLock lock = shmem.newLock();
        for (int i = 0; i < 20; i++) {
            Thread.currentThread().interrupt();
            lock.lock();
            lock.unlock();
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @ShmemTest(pes = 1, spml = "shm")
    void misuseThrows(Shmem shmem) throws Exception {
        SymmetricLock lock = shmem.newLock();
        assertThatIllegalStateException().isThrownBy(lock::unlock).withMessageContaining("does not hold");
        lock.lock();
        assertThatIllegalStateException().isThrownBy(lock::lock).withMessageContaining("re-entrant");
        assertThatIllegalStateException().isThrownBy(lock::tryLock);
        assertThatIllegalStateException().isThrownBy(lock::free).withMessageContaining("unlock it");
        Pes.inThreads(2, _ -> assertThatIllegalStateException().isThrownBy(lock::unlock));
        assertThatThrownBy(lock::newCondition).isInstanceOf(UnsupportedOperationException.class);
        lock.unlock();
        lock.free();
        assertThatIllegalStateException().isThrownBy(lock::lock).withMessageContaining("freed");
    }

    private static long takeTicket(SymmetricLock lock, SymmetricLongArray tickets) {
        lock.lock();
        try {
            return tickets.atomicFetchInc(0, 0);
        } finally {
            lock.unlock();
        }
    }

    /** No public call shows that a thread has its place in the queue, so this looks at its stack. */
    private static void awaitQueued(Thread thread) throws InterruptedException {
        while (!Arrays.toString(thread.getStackTrace()).matches(".*\\.idle\\([^)]*\\), [^,]*SymmetricLock.acquire.*")) {
            Thread.sleep(1);
        }
    }
}
