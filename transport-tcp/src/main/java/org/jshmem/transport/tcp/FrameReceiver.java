package org.jshmem.transport.tcp;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.net.ProtocolException;
import org.jshmem.memheap.PeHeap;
import org.jshmem.spml.WordAccess;

/**
 * Checks and carries out the frames of one link. Payloads pass through the staging buffer and are stored in whole
 * words, because a socket read may end anywhere. Guarded by the link's receive lock.
 */
final class FrameReceiver {
    private final PeHeap heap;
    private final MemorySegment memory;
    private final PendingRequests requests;
    private final ReplyQueue replies;
    private long payloadLeft;

    /** Where the rest of a PUT's payload goes, or -1 within a DATA frame. */
    private long payloadOffset;

    FrameReceiver(PeHeap heap, PendingRequests requests, ReplyQueue replies) {
        this.heap = heap;
        this.memory = heap.memory();
        this.requests = requests;
        this.replies = replies;
    }

    /** Consumes all that is whole, and leaves less than a frame. */
    void consume(SocketBuffer in) throws ProtocolException {
        while (payloadLeft > 0 ? takePayload(in) : takeFrame(in)) {
            // The condition does the work.
        }
    }

    private boolean takeFrame(SocketBuffer in) throws ProtocolException {
        if (in.size() < FrameLayout.HEADER) {
            return false;
        }
        long head = in.word(0);
        long value = in.word(1);
        int width = FrameLayout.width(head);
        switch (FrameLayout.type(head)) {
            case FrameLayout.STORE -> WordAccess.store(memory, word(head, 1), width, value);
            case FrameLayout.UPDATE -> WordAccess.update(memory, word(head, 4), width, FrameLayout.op(head), value);
            case FrameLayout.VALUE -> requests.onValue(value);
            case FrameLayout.FETCH -> {
                if (in.size() < FrameLayout.FETCH_BYTES) {
                    return false;
                }
                VarHandle.fullFence();
                replies.addValue(
                        WordAccess.fetch(memory, word(head, 4), width, FrameLayout.op(head), value, in.word(2)));
                in.head += FrameLayout.FETCH_BYTES - FrameLayout.HEADER;
            }
            default -> takeOther(head, value);
        }
        in.head += FrameLayout.HEADER;
        return true;
    }

    private void takeOther(long head, long value) throws ProtocolException {
        // A reply says that earlier stores are visible to all, and a put must not overtake them.
        if (FrameLayout.type(head) == FrameLayout.PUT || FrameLayout.type(head) == FrameLayout.DATA) {
            VarHandle.releaseFence();
        } else {
            VarHandle.fullFence();
        }
        switch (FrameLayout.type(head)) {
            case FrameLayout.LOAD -> replies.addValue(WordAccess.load(memory, word(head, 1), FrameLayout.width(head)));
            case FrameLayout.FLUSH -> replies.addValue(0);
            case FrameLayout.GET -> replies.add(range(FrameLayout.offset(head), value), value);
            case FrameLayout.PUT -> {
                payloadOffset = range(FrameLayout.offset(head), value);
                payloadLeft = value;
            }
            case FrameLayout.DATA -> {
                requests.expectData(value);
                payloadOffset = -1;
                payloadLeft = value;
            }
            default -> throw new ProtocolException("a frame has the unknown type " + FrameLayout.type(head));
        }
    }

    private boolean takePayload(SocketBuffer in) throws ProtocolException {
        int bytes = (int) Math.min(payloadLeft, in.size() & ~7);
        if (bytes == 0) {
            return false;
        }
        if (payloadOffset < 0) {
            requests.onData(in.memory, in.head, bytes);
        } else {
            MemorySegment.copy(in.memory, in.head, memory, range(payloadOffset, bytes), bytes);
            payloadOffset += bytes;
        }
        payloadLeft -= bytes;
        in.head += FrameLayout.padded(bytes);
        return true;
    }

    private long word(long head, int minWidth) throws ProtocolException {
        long offset = FrameLayout.offset(head);
        int width = FrameLayout.width(head);
        if (width < minWidth || Integer.bitCount(width) != 1 || (offset & (width - 1)) != 0) {
            throw new ProtocolException("a frame names a word of " + width + " bytes at offset " + offset);
        }
        return range(offset, width);
    }

    private long range(long offset, long bytes) throws ProtocolException {
        if (bytes <= 0 || !heap.isCommitted(offset, bytes)) {
            throw new ProtocolException(
                    "a frame names " + bytes + " bytes at offset " + offset + ", outside the allocated heap");
        }
        return offset;
    }
}
