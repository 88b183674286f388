package org.jshmem.transport.tcp;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.net.ProtocolException;
import org.jshmem.memheap.Heap;
import org.jshmem.spml.Words;

/**
 * Checks and carries out the frames of one link. Payloads pass through the staging buffer and are stored in whole
 * words, because a socket read may end anywhere. Guarded by the link's receive lock.
 */
final class Receiver {
    private final Heap heap;
    private final MemorySegment memory;
    private final Requests requests;
    private final Replies replies;
    private long payloadLeft;

    /** Where the rest of a PUT's payload goes, or -1 within a DATA frame. */
    private long payloadOffset;

    Receiver(Heap heap, Requests requests, Replies replies) {
        this.heap = heap;
        this.memory = heap.memory();
        this.requests = requests;
        this.replies = replies;
    }

    /** Consumes all that is whole, and leaves less than a frame. */
    void consume(Staging in) throws ProtocolException {
        while (payloadLeft > 0 ? takePayload(in) : takeFrame(in)) {
            // The condition does the work.
        }
    }

    private boolean takeFrame(Staging in) throws ProtocolException {
        if (in.size() < Frame.HEADER) {
            return false;
        }
        long head = in.word(0);
        long value = in.word(1);
        int width = Frame.width(head);
        switch (Frame.type(head)) {
            case Frame.STORE -> Words.store(memory, word(head, 1), width, value);
            case Frame.UPDATE -> Words.update(memory, word(head, 4), width, Frame.op(head), value);
            case Frame.VALUE -> requests.onValue(value);
            case Frame.FETCH -> {
                if (in.size() < Frame.FETCH_BYTES) {
                    return false;
                }
                VarHandle.fullFence();
                replies.addValue(Words.fetch(memory, word(head, 4), width, Frame.op(head), value, in.word(2)));
                in.head += Frame.FETCH_BYTES - Frame.HEADER;
            }
            default -> takeOther(head, value);
        }
        in.head += Frame.HEADER;
        return true;
    }

    private void takeOther(long head, long value) throws ProtocolException {
        // A reply says that earlier stores are visible to all, and a put must not overtake them.
        if (Frame.type(head) == Frame.PUT || Frame.type(head) == Frame.DATA) {
            VarHandle.releaseFence();
        } else {
            VarHandle.fullFence();
        }
        switch (Frame.type(head)) {
            case Frame.LOAD -> replies.addValue(Words.load(memory, word(head, 1), Frame.width(head)));
            case Frame.FLUSH -> replies.addValue(0);
            case Frame.GET -> replies.add(range(Frame.offset(head), value), value);
            case Frame.PUT -> {
                payloadOffset = range(Frame.offset(head), value);
                payloadLeft = value;
            }
            case Frame.DATA -> {
                requests.expectData(value);
                payloadOffset = -1;
                payloadLeft = value;
            }
            default -> throw new ProtocolException("a frame has the unknown type " + Frame.type(head));
        }
    }

    private boolean takePayload(Staging in) throws ProtocolException {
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
        in.head += Frame.padded(bytes);
        return true;
    }

    private long word(long head, int minWidth) throws ProtocolException {
        long offset = Frame.offset(head);
        int width = Frame.width(head);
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
