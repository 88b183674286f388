package org.jshmem.mailbox;

import java.util.ArrayDeque;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.mca.errors.Fault;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.SpinLock;
import org.jspecify.annotations.Nullable;

/**
 * Carries batches between the PEs of a team, in order for each pair. A batch goes through a ring in the receiver's heap,
 * or in a job on many hosts through a {@link BatchRouter}. What does not fit is queued, so nothing here waits for another
 * PE's program. Any thread that waits in the library may move the bytes on, so one lock guards this class and its parts.
 */
public final class BatchChannel {
    private static final long MIN_NAP_NANOS = 50_000;

    private final SpinLock lock = new SpinLock();
    private final MailboxMemory memory;
    private final PeEnvironment me;
    private final BatchPool pool;
    private final ArrivedBatches arrived;
    private final PeerRings rings;
    private final @Nullable BatchRouter router;
    private final @Nullable BatchWriter[] writers;
    private final BackloggedWriters backlogged = new BackloggedWriters();
    private volatile @Nullable Thread background;
    private volatile boolean stopped;

    /** How many drains have ended here, modulo 2. Each batch carries its sender's round. */
    private int round;

    /** With {@code routes}, each block holds a second one for the router's rings. */
    BatchChannel(MailboxMemory memory, @Nullable HostRoutes routes, PeEnvironment me) {
        MailboxLayout layout = memory.layout();
        this.memory = memory;
        this.me = me;
        this.pool = new BatchPool(layout.batchBytes());
        this.arrived = new ArrivedBatches(pool, layout.pes());
        this.rings = new PeerRings(memory, pool, arrived);
        this.router = routes == null
                ? null
                : new BatchRouter(routes, memory.forHops(routes.hopPeers()), layout.windowBytes(), pool, arrived);
        this.writers = new BatchWriter[layout.pes()];
    }

    int batchBytes() {
        return pool.capacity();
    }

    void checkPe(int pe) {
        memory.port().check(pe);
    }

    void nextRound() {
        round ^= 1;
    }

    /** Sends whole messages, or queues them. It may keep an array that holds more than a batch. */
    void send(int pe, byte[] bytes, int length) {
        lock.lock();
        try {
            if (pe == memory.rank()) {
                arrived.withRoom(pe, length, round).append(bytes, 0, length);
                return;
            }
            BatchWriter writer = writers[pe];
            if (writer == null) {
                writer = router != null && router.reaches(pe) ? router.writer(pe) : rings.writer(pe);
                writers[pe] = writer;
            }
            backlogged.send(writer, bytes, length, round);
        } finally {
            lock.unlock();
        }
    }

    /** Sends the routed batches that were kept back to share a message with others for the same host. */
    void flush() {
        if (router != null) {
            lock.lock();
            try {
                router.send(true);
            } finally {
                lock.unlock();
            }
        }
    }

    /** How much waits here for room at a PE. For the thread that sends. */
    long backlogBytes(int pe) {
        BatchWriter writer = writers[pe];
        return writer == null ? 0 : writer.backlogBytes();
    }

    long totalBacklogBytes() {
        lock.lock();
        try {
            return backlogged.totalBytes();
        } finally {
            lock.unlock();
        }
    }

    /**
     * Moves bytes both ways, takes back the {@code spent} batches, and adds this round's arrivals to {@code ready}. It
     * stops reading once the next round's begin to arrive, so that those cannot fill the Java heap.
     *
     * @return whether any bytes moved
     */
    boolean moveAndCollect(ArrayDeque<MessageBatch> spent, ArrayDeque<MessageBatch> ready) {
        lock.lock();
        try {
            while (!spent.isEmpty()) {
                pool.give(spent.remove());
            }
            boolean moved = move(!arrived.hasNextRound(round), false);
            arrived.moveTo(ready, round);
            return moved;
        } finally {
            lock.unlock();
        }
    }

    /** Moves bytes both ways for a thread that waits for something else, and returns whether any moved. */
    boolean moveWithoutHandling() {
        if (!lock.tryLock()) {
            return false;
        }
        try {
            return !stopped && move(true, true);
        } finally {
            lock.unlock();
        }
    }

    /** Starts a thread, if one is needed, that sends what is queued and relays others' batches while the program computes. */
    void moveInBackground() {
        if ((router != null || backlogged.hasAny()) && background == null) {
            lock.lock();
            try {
                background = Thread.ofPlatform().name("jshmem-mailbox").daemon().start(this::moveUntilDone);
            } finally {
                lock.unlock();
            }
        }
    }

    /** Ends the background thread's nap, if it has batches to relay. */
    void wakeRelay() {
        if (router != null) {
            LockSupport.unpark(background);
        }
    }

    /** Ends all traffic from this PE, and returns when what it has written is in place. */
    void stop() {
        lock.lock();
        try {
            stopped = true;
            rings.quiet();
            if (router != null) {
                router.quiet();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Gives the memory back, once all PEs have stopped. */
    void release() {
        rings.release();
        if (router != null) {
            router.release();
        }
        memory.pool().free(memory.blocks()[memory.rank()]);
    }

    /** Ends the traffic at once, from any thread. */
    void abandon(String reason) {
        stopped = true;
        memory.port().close(reason);
        LockSupport.unpark(background);
    }

    /**
     * @param isReading whether to take in batches for this PE, which gives their senders room
     * @param isFlushing whether this PE's routed batches leave now, rather than wait for others to the same host
     */
    private boolean move(boolean isReading, boolean isFlushing) {
        boolean moved = router != null && router.receive(isReading);
        moved |= backlogged.push();
        moved |= router != null && router.send(isFlushing);
        return (isReading && rings.receive()) || moved;
    }

    /**
     * The background thread. If this PE relays, it runs until the mailbox closes. Otherwise it ends a little after the
     * queues are empty, so that a series of short queues does not start a thread for each.
     */
    private void moveUntilDone() {
        long maxNapNanos = me.waiter().maxParkNanos();
        for (long nap = MIN_NAP_NANOS; ; nap = Math.min(2 * nap, maxNapNanos)) {
            LockSupport.parkNanos(nap);
            lock.lock();
            try {
                if (!stopped && move(false, true)) {
                    nap = MIN_NAP_NANOS / 2;
                } else if (stopped || (router == null && nap == maxNapNanos && !backlogged.hasAny())) {
                    background = null;
                    return;
                }
            } catch (RuntimeException | Error e) {
                if (!stopped) {
                    // This thread has no caller to throw to, and other PEs would wait for ever, so the job ends.
                    String summary = me.name(me.rank()) + " cannot pass on a mailbox's messages: ";
                    me.job().end(JobEnding.failure(me.rank(), summary + (e instanceof Fault ? e.getMessage() : e), ""));
                }
                return;
            } finally {
                lock.unlock();
            }
        }
    }
}
