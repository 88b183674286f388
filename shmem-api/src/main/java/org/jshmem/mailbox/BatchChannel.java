package org.jshmem.mailbox;

import java.util.ArrayDeque;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.mca.errors.Fault;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.SpinLock;
import org.jspecify.annotations.Nullable;

/**
 * Carries batches between the PEs of a team, in order for each pair: through a ring of that pair's, or between hosts
 * through a {@link BatchRouter}. Nothing here waits for another PE's program, and all work is in proportion to the peers
 * that are busy. One lock guards it and its parts, since any thread that waits in the library may {@link #advance} it.
 */
final class BatchChannel {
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

    /** Sends whole messages, or queues them. It may keep an array that holds more than a batch. */
    void send(int pe, byte[] bytes, int length, int round) {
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

    /** Sends the batches that wait for others to the same host. */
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

    /**
     * Moves bytes both ways, takes back the {@code spent} batches, and adds those of a round to {@code ready}. It
     * leaves a later round's unread.
     *
     * @return whether any bytes moved
     */
    boolean exchange(ArrayDeque<MessageBatch> spent, ArrayDeque<MessageBatch> ready, int round) {
        lock.lock();
        try {
            while (!spent.isEmpty()) {
                pool.give(spent.remove());
            }
            boolean moved = move(!arrived.isPast(round), false);
            arrived.moveTo(ready, round);
            return moved;
        } finally {
            lock.unlock();
        }
    }

    /** Moves bytes both ways for a thread that waits for something else, and returns whether any moved. */
    boolean advance() {
        if (!lock.tryLock()) {
            return false;
        }
        try {
            return !stopped && move(true, true);
        } finally {
            lock.unlock();
        }
    }

    /** Sees to it that what is queued goes out, and that others' batches are relayed, though the program makes no call. */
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

    /** Only a PE that is reading gives its senders room. Unless it is flushing, its own batches may wait for company. */
    private boolean move(boolean isReading, boolean isFlushing) {
        boolean moved = router != null && router.receive(isReading);
        moved |= backlogged.push();
        moved |= router != null && router.send(isFlushing);
        return (isReading && rings.receive()) || moved;
    }

    /** A relay is never done. Any other lingers a little, so that a stream of backlogs does not start many threads. */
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
                    // No call of the program's is here to throw it, and other PEs' batches would wait for good.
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
