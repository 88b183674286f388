package org.jshmem.frames;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.jshmem.net.SocketIo;
import org.jshmem.net.SocketRange;
import org.jshmem.spml.LocalBuffers;
import org.jspecify.annotations.Nullable;

/** Bytes on their way to or from a socket: those from {@code head} to {@code tail}. Guarded by its owner. */
final class SocketBuffer {
    private final BufferPool pool;
    private final BufferPool.PooledBuffer own;
    private BufferPool.@Nullable PooledBuffer borrowed;
    private SocketRange io;

    ByteBuffer words;
    MemorySegment memory;
    int capacity = BufferPool.SMALL_BYTES;
    int head;
    int tail;

    SocketBuffer(BufferPool pool) {
        this.pool = pool;
        this.own = pool.takeSmall();
        this.memory = own.memory();
        this.words = own.words();
        this.io = own.io();
    }

    int size() {
        return tail - head;
    }

    int room() {
        return capacity - tail;
    }

    /** Moves the contents to a large buffer. Returns false if it has one already, or if the pool has none. */
    boolean grow() {
        BufferPool.PooledBuffer large = capacity == BufferPool.SMALL_BYTES ? pool.tryTakeLarge() : null;
        if (large != null) {
            borrowed = large;
            moveTo(large);
        }
        return large != null;
    }

    /** Gives a large buffer back. The contents must fit a small one. */
    void shrink() {
        BufferPool.PooledBuffer large = borrowed;
        if (large != null) {
            borrowed = null;
            moveTo(own);
            pool.giveBack(large);
        }
    }

    /** Gives all memory back, and has no room from then on. */
    void release() {
        head = 0;
        tail = 0;
        shrink();
        pool.giveBack(own);
        capacity = 0;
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

    /** Returns how many bytes went. */
    int sendTo(SocketIo socket, boolean more) throws IOException {
        int sent = socket.write(io.select(head, tail), more);
        head += sent;
        if (head == tail) {
            head = 0;
            tail = 0;
        }
        return sent;
    }

    /** Returns how many bytes came, or -1 at the end. What is left from before is less than a frame. */
    int receiveFrom(SocketIo socket) throws IOException {
        if (head != tail) {
            LocalBuffers.copy(memory, head, memory, 0, size());
        }
        tail -= head;
        head = 0;
        int count = socket.read(io.select(tail, capacity));
        tail += Math.max(count, 0);
        return count;
    }

    private void moveTo(BufferPool.PooledBuffer buffer) {
        // A write may have ended within a word, and frames must go on starting at whole ones.
        int start = size() == 0 ? 0 : head & 7;
        LocalBuffers.copy(memory, head, buffer.memory(), start, size());
        tail = start + size();
        head = start;
        memory = buffer.memory();
        words = buffer.words();
        io = buffer.io();
        capacity = io.capacity();
    }
}
