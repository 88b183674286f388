package org.jshmem.transport.tcp;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import org.jshmem.net.SocketRange;
import org.jshmem.spml.PeEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * The socket buffers of one job's PEs in this JVM. A connection owns two small ones, and borrows a large one only while
 * it moves bulk data. When the large ones are all lent, it goes on with its own. The memory is an arena's, and so does
 * not count as direct memory. Thread-safe.
 */
final class BufferPool {
    static final int SMALL_BYTES = 4096;

    /** One buffer, with a view for words and one for the socket. */
    record PooledBuffer(MemorySegment memory, ByteBuffer words, SocketRange io) {}

    private final Arena arena = Arena.ofShared();
    private final Deque<PooledBuffer> small = new ArrayDeque<>();
    private final Deque<PooledBuffer> large = new ArrayDeque<>();
    private final int largeBytes;
    private long largeLeft;
    private int users;
    private long allocatedBytes;

    /** A large buffer holds {@code payloadBytes}, and headers beside them. */
    BufferPool(int payloadBytes, long limitBytes) {
        this.largeBytes = (payloadBytes & ~7) + SMALL_BYTES;
        this.largeLeft = limitBytes / largeBytes;
    }

    /** The pool of this PE's job. Each call needs a {@link #leave}. */
    static BufferPool join(PeEnvironment me) {
        return (BufferPool) Objects.requireNonNull(me.job().colocated().compute(BufferPool.class, (_, known) -> {
            BufferPool pool = known != null
                    ? (BufferPool) known
                    : new BufferPool(
                            me.settings().get(TcpComponent.BUFFER_SIZE).intValue(),
                            me.settings().get(TcpComponent.POOL_SIZE));
            pool.users++;
            return pool;
        }));
    }

    /** The last PE to leave frees the memory. */
    void leave(PeEnvironment me) {
        me.job().colocated().compute(BufferPool.class, (_, _) -> {
            if (--users > 0) {
                return this;
            }
            arena.close();
            return null;
        });
    }

    synchronized PooledBuffer takeSmall() {
        PooledBuffer buffer = small.pollLast();
        return buffer != null ? buffer : allocate(SMALL_BYTES);
    }

    /** The one that came back last, since a cache may still hold it; or null at the limit. */
    synchronized @Nullable PooledBuffer tryTakeLarge() {
        PooledBuffer buffer = large.pollLast();
        if (buffer == null && largeLeft > 0) {
            largeLeft--;
            buffer = allocate(largeBytes);
        }
        return buffer;
    }

    synchronized void giveBack(PooledBuffer buffer) {
        (buffer.memory.byteSize() == SMALL_BYTES ? small : large).addLast(buffer);
    }

    /** All that the pool has taken from the system, which it keeps until the job ends. */
    synchronized long allocatedBytes() {
        return allocatedBytes;
    }

    /** The part of that which connections hold now. */
    synchronized long lentBytes() {
        return allocatedBytes - (long) small.size() * SMALL_BYTES - (long) large.size() * largeBytes;
    }

    private PooledBuffer allocate(int bytes) {
        allocatedBytes += bytes;
        MemorySegment memory = arena.allocate(bytes, 64);
        return new PooledBuffer(memory, memory.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN), new SocketRange(memory));
    }
}
