package org.jshmem.frames;

import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.spml.LocalBuffers;
import org.jspecify.annotations.Nullable;

/**
 * The requests that one connection has made and whose replies have not all come. Replies come in the order of the
 * requests, so each reply belongs to the oldest one. The thread that holds the send lock adds requests, and the one
 * that holds the receive lock completes them. Requests are numbered from 1, and that number is called a ticket.
 *
 * <p>Each request is a slot of the queue. Its {@code local} is the array or segment that is to receive the reply, or
 * null if the reply is only an acknowledgement, and {@code place} is the offset in it. For a get, {@code size} is the
 * number of bytes still to come. For a request whose reply is one value, it is minus the value's width in bytes.
 */
final class PendingRequests {
    final SlotQueue queue;
    final GetDestinations destinations = new GetDestinations();

    PendingRequests(Runnable onGrowth) {
        this.queue = new SlotQueue(onGrowth);
    }

    boolean isComplete(long ticket) {
        return queue.removed() >= ticket;
    }

    /** Adds a request, and returns its ticket. Its reply wakes the waiter, if there is one. */
    long add(@Nullable Object local, long at, long size, @Nullable Thread waiter) {
        SlotQueue.Slot slot = queue.vacant();
        slot.local = local;
        slot.place = at;
        slot.size = size;
        slot.waiter = waiter;
        return queue.add();
    }

    void onValue(long value) throws ProtocolException {
        SlotQueue.Slot slot = oldest();
        if (slot.size > 0) {
            throw new ProtocolException("a value came where data was due");
        }
        if (slot.local != null) {
            LocalBuffers.store(slot.local, slot.place, (int) -slot.size, value);
        }
        complete(slot);
    }

    /**
     * Checks the length of a DATA frame, and returns the get that it answers. All of a get's frames but the last must
     * hold whole words, so that no element is split between two frames.
     */
    SlotQueue.Slot expectData(long bytes) throws ProtocolException {
        SlotQueue.Slot slot = oldest();
        if (bytes <= 0 || bytes > slot.size || (bytes < slot.size && bytes % Long.BYTES != 0)) {
            throw new ProtocolException(bytes + " bytes of data came where " + Math.max(slot.size, 0) + " were due");
        }
        return slot;
    }

    /** Copies the next bytes of the oldest get to its destination. */
    void onData(MemorySegment from, long offset, long bytes) {
        SlotQueue.Slot slot = queue.oldest();
        destinations.write(from, offset, Objects.requireNonNull(slot.local), slot.place, bytes);
        onDataInPlace(bytes);
    }

    /** Counts bytes of the oldest get that are in its destination already. */
    void onDataInPlace(long bytes) {
        SlotQueue.Slot slot = queue.oldest();
        slot.place += bytes;
        slot.size -= bytes;
        if (slot.size == 0) {
            complete(slot);
        }
    }

    private SlotQueue.Slot oldest() throws ProtocolException {
        if (queue.size() == 0) {
            throw new ProtocolException("a reply came with no request");
        }
        return queue.oldest();
    }

    private void complete(SlotQueue.Slot slot) {
        Thread waiter = slot.waiter;
        slot.local = null;
        slot.waiter = null;
        queue.remove();
        LockSupport.unpark(waiter);
    }
}
