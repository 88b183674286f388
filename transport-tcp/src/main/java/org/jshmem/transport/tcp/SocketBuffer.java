package org.jshmem.transport.tcp;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;

/**
 * Bytes on their way to or from a socket: those from {@code head} to {@code tail}. It starts small and grows, so
 * that idle links stay cheap. The memory is an arena's, and so does not count as direct memory. Guarded by its owner.
 */
final class SocketBuffer {
    static final int FIRST_BYTES = 4096;

    private final Arena arena;
    private final int fullBytes;
    private ByteBuffer words;
    private ByteBuffer io;
    MemorySegment memory;
    int capacity;
    int head;
    int tail;

    SocketBuffer(Arena arena, int fullBytes) {
        this.arena = arena;
        this.fullBytes = fullBytes & ~7;
        this.memory = arena.allocate(FIRST_BYTES, 64);
        this.words = memory.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
        this.io = memory.asByteBuffer();
        this.capacity = FIRST_BYTES;
    }

    int size() {
        return tail - head;
    }

    int room() {
        return capacity - tail;
    }

    /** Takes on the full size, keeping the contents. Returns false if it has that size already. */
    boolean grow() {
        return growTo(fullBytes);
    }

    /**
     * Grows for a payload that is to be sent. One larger than the full size gets four times that, and a little for
     * headers: each write ends in a short packet, so fewer writes are faster.
     */
    void growFor(long payload) {
        if (payload > room() - FrameLayout.HEADER) {
            growTo(payload > fullBytes - FrameLayout.HEADER ? 4 * fullBytes + FIRST_BYTES : fullBytes);
        }
    }

    private boolean growTo(int bytes) {
        if (capacity >= bytes) {
            return false;
        }
        MemorySegment larger = arena.allocate(bytes, 64);
        MemorySegment.copy(memory, 0, larger, 0, tail);
        memory = larger;
        words = larger.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
        io = larger.asByteBuffer();
        capacity = bytes;
        return true;
    }

    void append(long first, long second) {
        words.putLong(tail, first).putLong(tail + 8, second);
        tail += 16;
    }

    void append(long word) {
        words.putLong(tail, word);
        tail += 8;
    }

    long word(int index) {
        return words.getLong(head + 8 * index);
    }

    /** Returns whether any byte went. */
    boolean sendTo(WritableByteChannel channel) throws IOException {
        int sent = channel.write(io.limit(tail).position(head));
        head += sent;
        if (head == tail) {
            head = 0;
            tail = 0;
        }
        return sent > 0;
    }

    /** Returns the number of bytes that came, or -1 at the end. What is left from before is less than a frame. */
    int receiveFrom(ReadableByteChannel channel) throws IOException {
        if (tail == capacity) {
            grow();
        }
        if (head > 0) {
            MemorySegment.copy(memory, head, memory, 0, size());
            tail -= head;
            head = 0;
        }
        int count = channel.read(io.limit(capacity).position(tail));
        tail += Math.max(count, 0);
        return count;
    }
}
