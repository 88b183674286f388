package org.jshmem.frames;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A queue with one producer and one consumer at a time. Its slots form a ring and are used again, so it allocates only
 * to grow, and an idle connection's queues stay tiny.
 */
final class SlotQueue {
    /** One request or reply. Its queue's owner says what the fields mean. */
    static final class Slot {
        long place;
        long size;

        @Nullable
        Object local;

        @Nullable
        Thread waiter;

        long @Nullable [] values;
        private Slot next = this;
    }

    private static final int SLOTS_KEPT_WHEN_IDLE = 16;

    private final AtomicLong added = new AtomicLong();
    private final AtomicLong removed = new AtomicLong();
    private final Runnable onGrowth;

    // Only the producer uses these. The ring always keeps one slot empty, so that growing it never changes a link that
    // the consumer may be reading.
    private Slot newest = new Slot();
    private int slots = 1;
    private boolean large;
    private long addedAtLastTrim;

    // Only the consumer uses this.
    private Slot beforeOldest = newest;

    /** The task runs when the queue comes to hold memory that {@link #trim} would free. */
    SlotQueue(Runnable onGrowth) {
        this.onGrowth = onGrowth;
    }

    long added() {
        return added.getAcquire();
    }

    long removed() {
        return removed.getAcquire();
    }

    long size() {
        return added() - removed();
    }

    /** The slot that the producer is to fill before it calls {@link #add}. */
    Slot vacant() {
        if (size() + 1 == slots) {
            grow();
        }
        return newest.next;
    }

    /** Returns how many have ever been added. */
    long add() {
        newest = newest.next;
        long count = added.getPlain() + 1;
        added.setRelease(count);
        return count;
    }

    /** Notes that a slot now holds more than its fields. */
    void noteLarge() {
        if (!large) {
            large = true;
            onGrowth.run();
        }
    }

    /** For the consumer, while the queue is not empty. */
    Slot oldest() {
        return beforeOldest.next;
    }

    void remove() {
        beforeOldest = beforeOldest.next;
        removed.setRelease(removed.getPlain() + 1);
    }

    /** For the producer: drops the slots if none was used since the last call. Returns whether to call again. */
    boolean trim() {
        if (large && added() == addedAtLastTrim && size() == 0) {
            newest.next = newest;
            newest.values = null;
            slots = 1;
            large = false;
        }
        addedAtLastTrim = added();
        return large;
    }

    private void grow() {
        Slot slot = new Slot();
        slot.next = newest.next;
        newest.next = slot;
        if (++slots > SLOTS_KEPT_WHEN_IDLE) {
            noteLarge();
        }
    }
}
