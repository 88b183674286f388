package org.jshmem.frames;

import java.net.ProtocolException;
import java.util.Objects;
import org.jshmem.memheap.PeHeap;

/**
 * The replies that one connection has yet to send. The thread that holds the receive lock adds them, and the one that
 * holds the send lock turns them into frames. A get's data stays in the heap until there is room to send it. So the
 * receiving thread never waits, and the queue's memory does not grow with the size of the gets.
 *
 * <p>The {@code size} of a slot says which of three kinds of reply it is:
 *
 * <ul>
 *   <li>Zero: one value, which is in {@code place}.
 *   <li>Positive: that many bytes of the heap, from the offset {@code place}.
 *   <li>Negative: minus that many elements of {@code values}, each to be sent {@code place} bytes wide.
 * </ul>
 */
final class ReplyQueue {
    final SlotQueue queue;

    private final PeHeap heap;

    ReplyQueue(PeHeap heap, Runnable onGrowth) {
        this.heap = heap;
        this.queue = new SlotQueue(onGrowth);
    }

    boolean isEmpty() {
        return queue.size() == 0;
    }

    void addValue(long value) throws ProtocolException {
        add(value, 0);
    }

    void add(long place, long size) throws ProtocolException {
        if (queue.size() >= FrameLayout.MAX_REQUESTS) {
            throw new ProtocolException("more than " + FrameLayout.MAX_REQUESTS + " requests await replies");
        }
        SlotQueue.Slot slot = queue.vacant();
        slot.place = place;
        slot.size = size;
        queue.add();
    }

    /** The array to fill before {@link #addValues}. */
    long[] values() {
        SlotQueue.Slot slot = queue.vacant();
        if (slot.values == null) {
            slot.values = new long[FrameLayout.MAX_INDICES];
            queue.noteLarge();
        }
        return slot.values;
    }

    void addValues(int width, int count) throws ProtocolException {
        add(width, -count);
    }

    /** Turns replies into frames until none is left or the sender has no room. */
    void drainInto(FrameSender sender) throws ProtocolException {
        while (!isEmpty() && append(queue.oldest(), sender)) {
            queue.remove();
        }
    }

    /** Returns whether all of the reply has gone to the sender. */
    private boolean append(SlotQueue.Slot slot, FrameSender sender) throws ProtocolException {
        if (slot.size == 0) {
            return sender.tryAppend(FrameLayout.head(FrameLayout.VALUE, 0), slot.place, FrameLayout.HEADER);
        }
        if (slot.size < 0) {
            return sender.tryAppendValues(Objects.requireNonNull(slot.values), (int) slot.place, (int) -slot.size);
        }
        // Checked again, as the pages may have been given back since the request came.
        if (!heap.isCommitted(slot.place, slot.size)) {
            throw new ProtocolException("a get names memory that has been freed");
        }
        long piece = sender.appendPayload(FrameLayout.head(FrameLayout.DATA, 0), heap.memory(), slot.place, slot.size);
        slot.place += piece;
        slot.size -= piece;
        return slot.size == 0;
    }
}
