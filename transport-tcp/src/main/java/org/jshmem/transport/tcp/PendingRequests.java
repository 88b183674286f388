package org.jshmem.transport.tcp;

import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.spml.LocalBuffers;
import org.jspecify.annotations.Nullable;

/**
 * One connection's requests that await replies. The holder of the send lock adds, and the holder of the receive lock
 * completes. A request's ticket is its number, from 1.
 *
 * <p>A slot has the local side and the offset in it, and the bytes that a get still awaits or, negated, the width of a
 * value.
 */
final class PendingRequests {
    final SlotQueue queue;

    /** Why a reply could not be stored, until a requester has been told. */
    private volatile @Nullable IllegalStateException mishap;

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

    /** Checks the length of a DATA frame. Only a get's last one may end within a word, and so within an element. */
    SlotQueue.Slot expectData(long bytes) throws ProtocolException {
        SlotQueue.Slot slot = oldest();
        if (bytes <= 0 || bytes > slot.size || (bytes < slot.size && bytes % Long.BYTES != 0)) {
            throw new ProtocolException(bytes + " bytes of data came where " + Math.max(slot.size, 0) + " were due");
        }
        return slot;
    }

    void onData(MemorySegment from, long offset, long bytes) {
        SlotQueue.Slot slot = queue.oldest();
        try {
            LocalBuffers.write(from, offset, Objects.requireNonNull(slot.local), slot.place, bytes);
        } catch (IllegalStateException e) {
            mishap = e;
        }
        onDataInPlace(bytes);
    }

    void onDataInPlace(long bytes) {
        SlotQueue.Slot slot = queue.oldest();
        slot.place += bytes;
        slot.size -= bytes;
        if (slot.size == 0) {
            complete(slot);
        }
    }

    void throwIfMishap() {
        IllegalStateException cause = mishap;
        if (cause != null) {
            mishap = null;
            throw new IllegalStateException("dest was closed before its get had completed: quiet first", cause);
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
