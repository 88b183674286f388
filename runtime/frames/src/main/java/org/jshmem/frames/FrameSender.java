package org.jshmem.frames;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.jshmem.memheap.PeHeap;
import org.jshmem.net.SocketIo;
import org.jshmem.net.SocketRange;
import org.jshmem.spml.LocalBuffers;
import org.jshmem.spml.WordAccess;
import org.jspecify.annotations.Nullable;

/**
 * The frames that one connection has yet to send. They wait in a buffer, except that a large payload from this PE's
 * heap or from a Java array goes to the socket from where it lies; no frame can be added until it has. Guarded by the
 * send lock.
 */
final class FrameSender {
    /** A payload is not cut into a piece smaller than this just to fill the buffer. */
    private static final int MIN_PIECE = 512;

    /** Bounds the time for which one payload keeps other frames back. */
    private static final long MAX_IN_PLACE = 4 << 20;

    /** Small frames go once there are this many bytes of them, so that the target works while the next are made. */
    private static final int SMALL_FRAMES_BYTES = 60 << 10;

    private final MemorySegment heap;
    private final HeapWindows windows;
    private final ArrayWindow arrayWindow = new ArrayWindow();
    private final SocketBuffer out;
    private final boolean sendsArrays;

    /** What is left of the array that is being sent in place, or null for the heap. */
    private @Nullable SocketRange inPlaceArray;

    private long inPlaceOffset;
    private long inPlaceLeft;
    private volatile long inPlaceSent;

    /** Arrays go in place only if {@code sendsArrays} is set, since the JDK's channel cannot read them. */
    FrameSender(PeHeap heap, BufferPool pool, boolean sendsArrays) {
        this.sendsArrays = sendsArrays;
        this.heap = heap.memory();
        this.windows = new HeapWindows(heap);
        this.out = new SocketBuffer(pool);
    }

    boolean isEmpty() {
        return out.tail == 0 && inPlaceLeft == 0;
    }

    /** What {@link #inPlaceSent} will be once the sources may change again. */
    long inPlaceQueued() {
        return inPlaceSent + inPlaceLeft;
    }

    /** How many bytes have ever gone straight from their source. Any thread may ask. */
    long inPlaceSent() {
        return inPlaceSent;
    }

    /** Adds a header, if there is room for a frame of so many bytes. */
    boolean tryAppend(long head, long value, int frameBytes) {
        if (out.tail >= SMALL_FRAMES_BYTES || !reserve(frameBytes)) {
            return false;
        }
        out.append(head, value);
        return true;
    }

    /** Adds a word to the frame that {@link #tryAppend} began. */
    void append(long word) {
        out.append(word);
    }

    /** Adds words to that frame. Like payloads, they are in the host's byte order. */
    void append(long[] words, int from, int count) {
        LocalBuffers.read(words, (long) from * Long.BYTES, out.memory, out.tail, (long) count * Long.BYTES);
        out.tail += count * Long.BYTES;
    }

    /** Adds a word to that frame for each of a local array's elements, in the host's byte order too. */
    void appendOperands(Object local, long at, int width, int count) {
        if (width == Long.BYTES) {
            LocalBuffers.read(local, at, out.memory, out.tail, (long) count * Long.BYTES);
        } else {
            for (long i = 0; i < count; i++) {
                long operand = LocalBuffers.load(local, at + i * width, width);
                WordAccess.store(out.memory, out.tail + i * Long.BYTES, Long.BYTES, operand);
            }
        }
        out.tail += count * Long.BYTES;
    }

    /** Adds a DATA frame of elements so wide. */
    boolean tryAppendValues(long[] values, int width, int count) {
        int bytes = count * width;
        if (!tryAppend(FrameLayout.head(FrameLayout.DATA, 0), bytes, FrameLayout.HEADER + FrameLayout.padded(bytes))) {
            return false;
        }
        if (width == Long.BYTES) {
            append(values, 0, count);
        } else {
            for (int i = 0; i < count; i++) {
                WordAccess.store(out.memory, out.tail + (long) i * width, width, values[i]);
            }
            out.tail += FrameLayout.padded(bytes);
        }
        return true;
    }

    /** Adds a frame with as much of a payload as fits, and returns how many bytes that was: all, or whole words. */
    @SuppressWarnings("ReferenceEquality")
    long appendPayload(long head, Object local, long at, long bytes) {
        if (bytes >= HeapWindows.MIN_BYTES && (local instanceof MemorySegment ? local == heap : sendsArrays)) {
            return appendInPlace(head, local, at, Math.min(bytes, MAX_IN_PLACE) & ~7);
        }
        if (bytes > out.room() - FrameLayout.HEADER && inPlaceLeft == 0) {
            out.grow();
        }
        if (!reserve(FrameLayout.HEADER + FrameLayout.padded((int) Math.min(bytes, MIN_PIECE)))) {
            return 0;
        }
        int piece = (int) Math.min(bytes, out.room() - FrameLayout.HEADER);
        // The copy comes first, so that a source which throws leaves no half frame.
        LocalBuffers.read(local, at, out.memory, out.tail + FrameLayout.HEADER, piece);
        out.append(head, piece);
        out.tail += FrameLayout.padded(piece);
        return piece;
    }

    /** Sends what the socket will take, and returns whether any byte went. */
    boolean sendTo(SocketIo socket) throws IOException {
        boolean flushed = socket.flush();
        if (socket.hasBufferedOutput()) {
            return flushed;
        }
        int sent = out.tail == 0 ? 0 : out.sendTo(socket, inPlaceLeft > 0);
        if (out.tail == 0) {
            out.shrink();
            if (inPlaceLeft > 0) {
                sent |= sendInPlace(socket);
            }
        }
        return flushed || sent > 0;
    }

    void release() {
        inPlaceLeft = 0;
        inPlaceArray = null;
        out.release();
    }

    private boolean reserve(int bytes) {
        return inPlaceLeft == 0 && (out.room() >= bytes || out.grow());
    }

    private long appendInPlace(long head, Object local, long offset, long bytes) {
        if (!reserve(FrameLayout.HEADER)) {
            return 0;
        }
        out.append(head, bytes);
        inPlaceArray = local instanceof MemorySegment ? null : arrayWindow.of(local, offset, (int) bytes);
        inPlaceOffset = offset;
        inPlaceLeft = bytes;
        return bytes;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only the lock's holder writes it.
    private int sendInPlace(SocketIo socket) throws IOException {
        int sent = socket.write(inPlaceArray == null ? windows.of(inPlaceOffset, inPlaceLeft) : inPlaceArray, false);
        if (inPlaceArray != null) {
            inPlaceArray.skip(sent);
        }
        inPlaceOffset += sent;
        inPlaceLeft -= sent;
        if (inPlaceLeft == 0) {
            inPlaceArray = null;
        }
        inPlaceSent += sent;
        return sent;
    }
}
