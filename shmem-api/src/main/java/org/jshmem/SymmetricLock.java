package org.jshmem;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.monitoring.TimedCall;
import org.jshmem.monitoring.profile.WaitKind;
import org.jshmem.runtime.ElementWaits;
import org.jshmem.runtime.McsQueue;
import org.jshmem.runtime.PeRuntime;
import org.jshmem.runtime.SymmetricBlock;
import org.jshmem.spml.WaitReason;
import org.jshmem.spml.Waiter;
import org.jspecify.annotations.Nullable;

/**
 * A lock over all threads of all PEs ({@code shmem_set_lock} and its kin). PEs get it in the order in which they ask,
 * and so do the threads of one PE. A waiter watches only its own memory. The lock is owned by a thread, and is not
 * re-entrant. Only {@link #free} is collective.
 */
public final class SymmetricLock implements Lock {
    private static final WaitReason REASON = (ahead, _) ->
            ahead < 0 ? "a lock that another of its threads holds or has asked for" : "a lock, behind PE " + ahead;

    /** For a wait that looks at the interrupt itself. */
    private static final WaitReason REASON_DESPITE_INTERRUPTS = new WaitReason() {
        @Override
        public String describe(long ahead, long unused) {
            return REASON.describe(ahead, unused);
        }

        @Override
        public void onInterrupt(Waiter waiter, long ahead, long unused) {}
    };

    private final PeRuntime pe;
    private final SymmetricBlock block;
    private final McsQueue queue;

    /** This PE's threads in order of asking. The first has the PE's place in the queue of PEs. */
    private final Deque<Thread> line = new ArrayDeque<>();

    private volatile @Nullable Thread first;
    private volatile @Nullable Thread owner;

    SymmetricLock(SymmetricBlock block, int home) {
        this.pe = block.pe;
        this.block = block;
        this.queue = new McsQueue(block, home);
    }

    /**
     * Waits for the lock, whatever interrupts come ({@code shmem_set_lock}).
     *
     * @throws IllegalStateException if this thread holds it
     */
    @Override
    public void lock() {
        acquire(ElementWaits.FOREVER, false);
    }

    /** Waits for the lock, until this thread is interrupted ({@code shmem_set_lock}). */
    @Override
    public void lockInterruptibly() throws InterruptedException {
        tryLock(ElementWaits.FOREVER, TimeUnit.NANOSECONDS);
    }

    /** Takes the lock if nobody holds it or waits for it ({@code shmem_test_lock}, but true means success). */
    @Override
    public boolean tryLock() {
        Thread self = enterLine();
        try {
            if (self.equals(first) && queue.tryJoin()) {
                owner = self;
                return true;
            }
        } catch (ShmemException e) {
            leaveLine(self, null);
            throw e;
        }
        leaveLine(self, null);
        return pe.waits.tested(false);
    }

    /** Waits in line for the lock, until the time is up or this thread is interrupted ({@code shmem_set_lock}). */
    @Override
    public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
        boolean locked =
                !Thread.currentThread().isInterrupted() && (time <= 0 ? tryLock() : acquire(unit.toNanos(time), true));
        if (!locked && Thread.interrupted()) {
            throw new InterruptedException("PE " + pe.job.rank() + " was interrupted while it waited for a lock");
        }
        return locked;
    }

    /**
     * Completes the default context's operations, and releases the lock ({@code shmem_clear_lock}).
     *
     * @throws IllegalStateException if this thread does not hold it
     */
    @Override
    public void unlock() {
        checkLive();
        Thread self = Thread.currentThread();
        if (!self.equals(owner)) {
            throw new IllegalStateException("this thread does not hold the lock");
        }
        // An interrupt must not strand the PEs behind this one.
        boolean interrupted = Thread.interrupted();
        try {
            pe.defaultPort.quiet();
            queue.leave();
            owner = null;
            leaveLine(self, null);
        } finally {
            restore(interrupted);
        }
    }

    /** Always throws UnsupportedOperationException. Wait on a symmetric array instead. */
    @Override
    public Condition newCondition() {
        throw new UnsupportedOperationException("a SymmetricLock has no conditions: use an array's waitUntil");
    }

    /**
     * Releases the lock's memory. Collective.
     *
     * @throws IllegalStateException if a thread of this PE holds it
     */
    public void free() {
        checkLive();
        if (owner != null) {
            throw new IllegalStateException("this PE holds the lock: unlock it before free()");
        }
        for (long state = Waiter.START; first != null; ) {
            state = pe.waiter.idle(state, REASON, -1, 0);
        }
        pe.blocks.free(block, CollectiveCall.FREE_LOCK);
    }

    /** Returns false if the time ran out, or on an interrupt that counts; that stays set. */
    private boolean acquire(long limit, boolean interruptible) {
        Thread self = enterLine();
        long start = limit == ElementWaits.FOREVER ? 0 : System.nanoTime();
        boolean interrupted = Thread.interrupted();
        boolean queued = false;
        int ahead = -1;
        try (TimedCall _ = pe.observer.waiting(WaitKind.LOCK)) {
            for (long state = Waiter.START; ; ) {
                if (!queued && self.equals(first)) {
                    ahead = queue.join();
                    queued = true;
                }
                if (queued && (ahead < 0 || queue.isGranted())) {
                    owner = self;
                    return true;
                }
                interrupted |= Thread.interrupted();
                if ((interrupted && interruptible)
                        || (limit != ElementWaits.FOREVER && System.nanoTime() - start >= limit)) {
                    leaveLine(self, queued ? standIn() : null);
                    return false;
                }
                state = pe.waiter.idle(state, REASON_DESPITE_INTERRUPTS, ahead, 0);
            }
        } catch (ShmemException e) {
            leaveLine(self, null);
            throw e;
        } finally {
            restore(interrupted);
        }
    }

    /** A place in the queue of PEs cannot be given up, so this thread keeps it and passes the lock straight on. */
    private Thread standIn() {
        return Thread.ofPlatform()
                .daemon()
                .inheritInheritableThreadLocals(false)
                .name("jshmem-lock")
                .unstarted(() -> {
                    try {
                        for (long state = Waiter.START; !queue.isGranted(); ) {
                            state = pe.waiter.idle(state, REASON, -1, 0);
                        }
                        queue.leave();
                    } catch (ShmemException | FaultTranslator.ThreadPeExit | IllegalStateException _) {
                        // The job is over, and its cause is reported elsewhere.
                    } finally {
                        leaveLine(Thread.currentThread(), null);
                    }
                });
    }

    private Thread enterLine() {
        checkLive();
        Thread self = Thread.currentThread();
        if (self.equals(owner)) {
            throw new IllegalStateException("this thread already holds the lock, which is not re-entrant");
        }
        synchronized (line) {
            line.addLast(self);
            first = line.peekFirst();
        }
        return self;
    }

    private void leaveLine(Thread leaver, @Nullable Thread replacement) {
        synchronized (line) {
            line.remove(leaver);
            if (replacement != null) {
                line.addFirst(replacement);
                replacement.start();
            }
            first = line.peekFirst();
        }
    }

    private void checkLive() {
        if (!block.live) {
            pe.checkOpen();
            throw new IllegalStateException("this lock has been freed");
        }
    }

    private static void restore(boolean interrupted) {
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
