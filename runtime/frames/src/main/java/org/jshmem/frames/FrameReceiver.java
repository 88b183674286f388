package org.jshmem.frames;

import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.net.ProtocolException;
import org.jshmem.memheap.PeHeap;
import org.jshmem.net.SocketIo;
import org.jshmem.spml.AtomicOp;
import org.jshmem.spml.LocalBuffers;
import org.jshmem.spml.ScatteredReads;
import org.jshmem.spml.WordAccess;

/**
 * Reads, checks and carries out the frames of one connection. Guarded by the receive lock.
 *
 * <p>A read may end within a word. So a program's puts pass through the buffer and are stored in whole words, since a
 * thread may be waiting for one of those. Nobody looks at a collective's data or a get's before it is complete, so the
 * socket writes large ones straight into the heap. An encrypted socket gives only bytes that it has authenticated.
 */
final class FrameReceiver {
    /** Bounds one thread's turn at a connection, so that a long stream does not starve the others. */
    private static final int MAX_READS = 4;

    /** How many one-word frames are handled in one go. */
    private static final int RUN_FRAMES = 32;

    /** No heap has this many elements, and times any width it cannot overflow. */
    private static final long INDEX_LIMIT = 1L << 48;

    private final PeHeap heap;
    private final MemorySegment memory;
    private final PendingRequests requests;
    private final ReplyQueue replies;
    private final RegionDirectory regions;
    private final HeapWindows windows;
    private final SocketBuffer in;
    private long[] indexedWords = {};
    private long payloadLeft;

    /** Where the rest of the payload goes: in the heap, or for data in the get's local side. */
    private long payloadOffset;

    private boolean payloadIsData;
    private boolean payloadInPlace;

    /** Whether the last bytes came in bulk, so that the next probably will. */
    private boolean streaming;

    /** Whether the last read began a payload that went in place. A large read would then only copy the next one. */
    private boolean afterInPlace;

    /** Keeps the loads of {@link #touchTargets} alive. */
    @SuppressWarnings("UnusedVariable")
    private long touched;

    FrameReceiver(PeHeap heap, BufferPool pool, PendingRequests requests, ReplyQueue replies, RegionDirectory regions) {
        this.heap = heap;
        this.memory = heap.memory();
        this.requests = requests;
        this.replies = replies;
        this.regions = regions;
        this.windows = new HeapWindows(heap);
        this.in = new SocketBuffer(pool);
    }

    /** Handles what has arrived, and returns whether any byte came. */
    boolean receiveFrom(SocketIo socket) throws IOException {
        int reads = 0;
        int count;
        do {
            count = payloadInPlace ? readInPlace(socket) : read(socket);
            if (count < 0) {
                throw new EOFException("it broke, or the other end closed it");
            }
            // No selector would report what the socket's cipher has buffered, so none of that may be left.
        } while ((count > 0 && ++reads < MAX_READS && streaming) || socket.hasBufferedInput());
        in.shrink();
        return reads > 0;
    }

    void release() {
        in.release();
    }

    private int read(SocketIo socket) throws IOException {
        if (streaming && !afterInPlace) {
            in.grow();
        }
        afterInPlace = false;
        int count = in.receiveFrom(socket);
        if (count > 0) {
            while (payloadLeft > 0 ? takePayload() : takeFrame()) {
                // The condition does the work.
            }
            streaming = in.tail >= BufferPool.SMALL_BYTES || payloadLeft > 0;
        }
        return count;
    }

    private boolean takeFrame() throws ProtocolException {
        if (in.size() < FrameLayout.HEADER) {
            return false;
        }
        long head = in.word(0);
        return switch (FrameLayout.type(head)) {
            case FrameLayout.STORE -> takeStores();
            case FrameLayout.UPDATE -> takeUpdates();
            default -> takeOther(head, in.word(1));
        };
    }

    /** Carries out the next few STORE frames. */
    private boolean takeStores() throws ProtocolException {
        int frames = Math.min(RUN_FRAMES, in.size() / FrameLayout.HEADER);
        for (; frames > 0; frames--) {
            long head = in.word(0);
            if (FrameLayout.type(head) != FrameLayout.STORE) {
                break;
            }
            WordAccess.store(memory, word(head, 1), FrameLayout.width(head), in.word(1));
            in.head += FrameLayout.HEADER;
        }
        return true;
    }

    /** Carries out the next few UPDATE frames. */
    private boolean takeUpdates() throws ProtocolException {
        for (int frames = touchTargets(); frames > 0; frames--) {
            long head = in.word(0);
            WordAccess.update(
                    memory, FrameLayout.offset(head), FrameLayout.width(head), FrameLayout.op(head), in.word(1));
            in.head += FrameLayout.HEADER;
        }
        return true;
    }

    /**
     * Checks the next few UPDATE frames, reads their words, and returns their number. Atomic instructions would wait for
     * their cache misses one at a time, while these loads overlap.
     */
    private int touchTargets() throws ProtocolException {
        int limit = Math.min(RUN_FRAMES, in.size() / FrameLayout.HEADER);
        int frames = 0;
        long sum = 0;
        for (; frames < limit; frames++) {
            long head = in.word(2 * frames);
            if (FrameLayout.type(head) != FrameLayout.UPDATE) {
                break;
            }
            sum += WordAccess.load(memory, word(head, 4), FrameLayout.width(head));
        }
        touched = sum;
        return frames;
    }

    private boolean takeOther(long head, long value) throws ProtocolException {
        int type = FrameLayout.type(head);
        int width = FrameLayout.width(head);
        int bytes = frameBytes(type, value);
        if (in.size() < bytes) {
            return false;
        }
        // A reply says that earlier stores are visible to all, and a put must not overtake them.
        VarHandle.fullFence();
        switch (type) {
            case FrameLayout.VALUE -> requests.onValue(value);
            case FrameLayout.FLUSH -> replies.addValue(0);
            case FrameLayout.LOAD -> replies.addValue(WordAccess.load(memory, word(head, 1), width));
            case FrameLayout.FETCH ->
                replies.addValue(
                        WordAccess.fetch(memory, word(head, 4), width, FrameLayout.op(head), value, in.word(2)));
            case FrameLayout.GET -> replies.add(range(FrameLayout.offset(head), value), value);
            case FrameLayout.PUT, FrameLayout.PUT_IN_PLACE ->
                beginPayload(range(FrameLayout.offset(head), value), value, false, type == FrameLayout.PUT_IN_PLACE);
            case FrameLayout.DATA -> beginData(value);
            case FrameLayout.GET_INDEXED -> getIndexed(head, (int) value);
            case FrameLayout.UPDATE_INDEXED -> updateIndexed(head, (int) value);
            case FrameLayout.GET_REGION -> {
                regions.describeRegion(FrameLayout.offset(head), replies.values());
                replies.addValues(Long.BYTES, RegionDirectory.REGION_WORDS);
            }
            default -> throw new ProtocolException("a frame has the unknown type " + type);
        }
        in.head += bytes;
        return true;
    }

    /** How many bytes must have come before a frame can be handled. */
    private static int frameBytes(int type, long count) throws ProtocolException {
        if (type != FrameLayout.GET_INDEXED && type != FrameLayout.UPDATE_INDEXED) {
            return type == FrameLayout.FETCH ? FrameLayout.FETCH_BYTES : FrameLayout.HEADER;
        }
        int wordsEach = type == FrameLayout.GET_INDEXED ? 1 : 2;
        if (count <= 0 || count > FrameLayout.MAX_INDICES / wordsEach) {
            throw new ProtocolException("a frame of type " + type + " has the count " + count);
        }
        return FrameLayout.HEADER + (int) count * wordsEach * Long.BYTES;
    }

    @SuppressWarnings("ReferenceEquality")
    private void beginData(long bytes) throws ProtocolException {
        SlotQueue.Slot get = requests.expectData(bytes);
        beginPayload(get.place, bytes, true, get.local == memory);
    }

    private void beginPayload(long offset, long bytes, boolean isData, boolean mayGoInPlace) {
        payloadOffset = offset;
        payloadLeft = bytes;
        payloadIsData = isData;
        payloadInPlace = mayGoInPlace && bytes >= HeapWindows.MIN_BYTES && bytes % Long.BYTES == 0;
        afterInPlace = payloadInPlace;
    }

    /** Before a payload goes on in place, this empties the buffer, so that later frames start on a word. */
    private boolean takePayload() throws ProtocolException {
        int bytes = (int) Math.min(payloadLeft, payloadInPlace ? in.size() : in.size() & ~7);
        if (bytes == 0) {
            return false;
        }
        if (payloadIsData) {
            requests.onData(in.memory, in.head, bytes);
        } else {
            LocalBuffers.copy(in.memory, in.head, memory, range(payloadOffset, bytes), bytes);
        }
        in.head += payloadInPlace ? bytes : FrameLayout.padded(bytes);
        advance(bytes);
        return true;
    }

    private int readInPlace(SocketIo socket) throws IOException {
        int count = socket.read(windows.of(payloadOffset, payloadLeft));
        if (count > 0) {
            if (payloadIsData) {
                requests.onDataInPlace(count);
            }
            advance(count);
        }
        return count;
    }

    private void advance(int bytes) {
        payloadOffset += bytes;
        payloadLeft -= bytes;
        payloadInPlace &= payloadLeft > 0;
    }

    private void getIndexed(long head, int count) throws ProtocolException {
        int width = FrameLayout.width(head);
        long[] values = replies.values();
        LocalBuffers.write(in.memory, in.head + FrameLayout.HEADER, values, 0, (long) count * Long.BYTES);
        ScatteredReads.load(memory, elements(head, 1, values, count), width, values, count);
        replies.addValues(width, count);
    }

    private void updateIndexed(long head, int count) throws ProtocolException {
        int width = FrameLayout.width(head);
        AtomicOp op = FrameLayout.op(head);
        if (indexedWords.length == 0) {
            indexedWords = new long[FrameLayout.MAX_INDICES];
        }
        long[] words = indexedWords;
        LocalBuffers.write(in.memory, in.head + FrameLayout.HEADER, words, 0, 2L * count * Long.BYTES);
        long offset = elements(head, 4, words, count);
        WordAccess.prefetch(memory, offset, width, INDEX_LIMIT, words, 0, count);
        for (int i = 0; i < count; i++) {
            WordAccess.update(memory, offset + words[i] * width, width, op, words[count + i]);
        }
    }

    /** The offset from which the indices count, once all the elements that they name are known to be there. */
    private long elements(long head, int minWidth, long[] indices, int count) throws ProtocolException {
        long offset = word(head, minWidth);
        long highest = 0;
        long bits = 0;
        for (int i = 0; i < count; i++) {
            highest = Math.max(highest, indices[i]);
            bits |= indices[i];
        }
        return range(offset, bits < 0 || bits >= INDEX_LIMIT ? -1 : (highest + 1) * FrameLayout.width(head));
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
