package org.jshmem.mailbox;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.jshmem.spml.SpinLock;
import org.jspecify.annotations.Nullable;

/**
 * Carries batches between the PEs of a team, in order for each pair. Nothing here waits for another PE's program, and
 * all work is in proportion to the peers that are busy. One lock guards it and its parts, since any thread that waits
 * in the library may {@link #advance} it.
 */
final class BatchChannel {
    private static final int LOOKS_BEFORE_IDLE = 128;
    private static final long MIN_NAP_NANOS = 50_000;
    private static final long MAX_NAP_NANOS = 4_000_000;

    private final SpinLock lock = new SpinLock();
    private final MailboxMemory memory;
    private final Doorbells doorbells;
    private final BatchPool pool;
    private final ArrivedBatches arrived;
    private final @Nullable RingWriter[] writers;
    private final @Nullable RingReader[] readers;
    private final List<RingWriter> backlogged = new ArrayList<>();
    private final List<RingReader> watched = new ArrayList<>();
    private final IntConsumer watch = this::watch;
    private volatile boolean hasBacklog;
    private volatile boolean hasPusher;
    private volatile boolean stopped;

    BatchChannel(MailboxMemory memory) {
        int pes = memory.layout().pes();
        this.memory = memory;
        this.doorbells = new Doorbells(memory);
        this.pool = new BatchPool(memory.layout().batchBytes());
        this.arrived = new ArrivedBatches(pool, pes);
        this.writers = new RingWriter[pes];
        this.readers = new RingReader[pes];
    }

    /** Sends whole messages, or queues them. It may keep an array that holds more than a batch. */
    void send(int pe, byte[] bytes, int length, int round) {
        lock.lock();
        try {
            if (pe == memory.rank()) {
                arrived.withRoom(pe, length, round).append(bytes, length);
                return;
            }
            RingWriter writer = writers[pe];
            if (writer == null) {
                writer = new RingWriter(memory, doorbells, pool, pe);
                writers[pe] = writer;
            }
            boolean wasClear = writer.backlogBytes() == 0;
            writer.send(bytes, length, round);
            if (wasClear && writer.backlogBytes() > 0) {
                backlogged.add(writer);
                hasBacklog = true;
            }
        } finally {
            lock.unlock();
        }
    }

    /** How much waits here for room at a PE. For the thread that sends. */
    long backlogBytes(int pe) {
        RingWriter writer = writers[pe];
        return writer == null ? 0 : writer.backlogBytes();
    }

    /**
     * Moves bytes both ways, takes back the {@code spent} batches, and adds those of a round to {@code ready}. It
     * leaves a later round's in the rings.
     *
     * @return whether any bytes moved
     */
    boolean exchange(ArrayDeque<MessageBatch> spent, ArrayDeque<MessageBatch> ready, int round) {
        lock.lock();
        try {
            while (!spent.isEmpty()) {
                pool.give(spent.remove());
            }
            boolean moved = push();
            moved |= !arrived.isPast(round) && receive();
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
            if (stopped) {
                return false;
            }
            boolean pushed = push();
            return receive() || pushed;
        } finally {
            lock.unlock();
        }
    }

    /** Sees to it that what is queued goes out, even if the program makes no further call. */
    void pushInBackground() {
        if (hasBacklog && !hasPusher) {
            lock.lock();
            try {
                Thread.ofPlatform().name("jshmem-mailbox").daemon().start(this::pushUntilClear);
                hasPusher = true;
            } finally {
                lock.unlock();
            }
        }
    }

    /** Ends all traffic from this PE, and returns when what it has written is in place. */
    void stop() {
        lock.lock();
        try {
            stopped = true;
            for (int pe = 0; pe < writers.length; pe++) {
                if (writers[pe] != null || readers[pe] != null) {
                    memory.port().quiet(pe);
                }
            }
        } finally {
            lock.unlock();
        }
    }

    /** Gives the memory back, once all PEs have stopped. */
    void release() {
        for (RingReader reader : readers) {
            if (reader != null) {
                reader.release();
            }
        }
        memory.pool().free(memory.blocks()[memory.rank()]);
        arrived.clear();
    }

    /** Ends the traffic at once, from any thread. */
    void abandon(String reason) {
        stopped = true;
        memory.port().close(reason);
    }

    private boolean push() {
        boolean moved = false;
        for (int i = backlogged.size() - 1; i >= 0; i--) {
            RingWriter writer = backlogged.get(i);
            moved |= writer.push();
            if (writer.backlogBytes() == 0) {
                removeUnordered(backlogged, i);
                hasBacklog = !backlogged.isEmpty();
            }
        }
        return moved;
    }

    private boolean receive() {
        if (doorbells.anyHasRung()) {
            doorbells.answer(watch);
        }
        boolean moved = false;
        for (int i = watched.size() - 1; i >= 0; i--) {
            RingReader reader = watched.get(i);
            boolean isLastLook = ++reader.emptyLooks == LOOKS_BEFORE_IDLE;
            if (isLastLook) {
                doorbells.reset(reader.sender);
            }
            if (reader.receive()) {
                moved = true;
                reader.emptyLooks = 0;
            } else if (isLastLook) {
                reader.emptyLooks = -1;
                removeUnordered(watched, i);
            }
        }
        return moved;
    }

    private void watch(int sender) {
        RingReader reader = readers[sender];
        if (reader == null) {
            reader = new RingReader(memory, arrived, sender);
            readers[sender] = reader;
        }
        if (reader.emptyLooks < 0) {
            watched.add(reader);
        }
        reader.emptyLooks = 0;
    }

    /** It lingers a little, so that a stream of messages does not start a thread for each backlog. */
    private void pushUntilClear() {
        for (long nap = MIN_NAP_NANOS; ; nap = Math.min(2 * nap, MAX_NAP_NANOS)) {
            LockSupport.parkNanos(nap);
            lock.lock();
            try {
                if (!stopped && push()) {
                    nap = MIN_NAP_NANOS / 2;
                } else if (stopped || (nap == MAX_NAP_NANOS && !hasBacklog)) {
                    hasPusher = false;
                    return;
                }
            } catch (RuntimeException | Error _) {
                // The job is ending, as the program's next call will find.
                return;
            } finally {
                lock.unlock();
            }
        }
    }

    private static <T> void removeUnordered(List<T> list, int index) {
        list.set(index, list.getLast());
        list.removeLast();
    }
}
