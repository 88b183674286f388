package org.jshmem.transport.tcp;

import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.util.concurrent.atomic.AtomicLong;
import org.jshmem.memheap.PeHeap;

/**
 * The replies that one link owes. The holder of the receive lock adds, and the holder of the send lock drains. A GET's
 * data stays in the heap until there is room for it, so a reader never waits and memory stays bounded.
 */
final class ReplyQueue {
    private static final long IS_VALUE = -1;

    private final PeHeap heap;
    private final AtomicLong added = new AtomicLong();
    private final AtomicLong drained = new AtomicLong();

    /** A value, or the heap offset of the data that is still to go. */
    private final long[] words = new long[FrameLayout.WINDOW];

    private final long[] lengths = new long[FrameLayout.WINDOW];

    ReplyQueue(PeHeap heap) {
        this.heap = heap;
    }

    boolean isEmpty() {
        return drained.getAcquire() == added.getAcquire();
    }

    void addValue(long value) throws ProtocolException {
        add(value, IS_VALUE);
    }

    void add(long word, long length) throws ProtocolException {
        long next = added.getPlain();
        if (next - drained.getAcquire() == FrameLayout.WINDOW) {
            throw new ProtocolException("more than " + FrameLayout.WINDOW + " requests await replies");
        }
        int slot = (int) next & (FrameLayout.WINDOW - 1);
        words[slot] = word;
        lengths[slot] = length;
        added.setRelease(next + 1);
    }

    /** Turns replies into frames until none is left or the buffer is full. */
    void drainInto(SocketBuffer out) throws ProtocolException {
        long end = added.getAcquire();
        for (long next = drained.getPlain(); next < end && (out.room() > FrameLayout.HEADER || out.grow()); ) {
            int slot = (int) next & (FrameLayout.WINDOW - 1);
            if (lengths[slot] == IS_VALUE) {
                out.append(FrameLayout.head(FrameLayout.VALUE, 0), words[slot]);
            } else if (!appendData(slot, out)) {
                continue;
            }
            drained.setRelease(++next);
        }
    }

    /** Returns whether that was the last of the data. */
    private boolean appendData(int slot, SocketBuffer out) throws ProtocolException {
        out.growFor(lengths[slot]);
        int bytes = (int) Math.min(lengths[slot], out.room() - FrameLayout.HEADER);
        // Checked again, as the pages may have been given back since the request came.
        if (!heap.isCommitted(words[slot], bytes)) {
            throw new ProtocolException("a get names memory that has been freed");
        }
        out.append(FrameLayout.head(FrameLayout.DATA, 0), bytes);
        MemorySegment.copy(heap.memory(), words[slot], out.memory, out.tail, bytes);
        out.tail += FrameLayout.padded(bytes);
        words[slot] += bytes;
        lengths[slot] -= bytes;
        return lengths[slot] == 0;
    }
}
