package org.jshmem.frames;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jshmem.net.SocketRange;
import org.jshmem.spml.PeEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * The socket buffers of one job's PEs in this JVM. A connection owns two small ones, and borrows a large one only while
 * it moves bulk data. When the large ones are all lent, it goes on with its own. The memory is an arena's, and so does
 * not count as direct memory. Thread-safe.
 */
public final class BufferPool {
    public static final int SMALL_BYTES = 4096;

    /** One buffer, with a view for words and one for the socket. */
    public record PooledBuffer(MemorySegment memory, ByteBuffer words, SocketRange io) {}

    private final Arena arena = Arena.ofShared();
    private final Deque<PooledBuffer> small = new ArrayDeque<>();
    private final Deque<PooledBuffer> large = new ArrayDeque<>();
    private final int largeBytes;
    private long largeLeft;
    private Object key = BufferPool.class;
    private int users;
    private long allocatedBytes;

    /** A large buffer holds {@code payloadBytes}, and headers beside them. */
    BufferPool(int payloadBytes, long limitBytes) {
        this.largeBytes = (payloadBytes & ~7) + SMALL_BYTES;
        this.largeLeft = limitBytes / largeBytes;
    }

    /** The pool that the PEs of this job share under a transport's name. Each call needs a {@link #leave}. */
    public static BufferPool join(PeEnvironment me, String transport, int payloadBytes, long limitBytes) {
        Object key = List.of(BufferPool.class, transport);
        return (BufferPool) Objects.requireNonNull(me.job().colocated().compute(key, (_, known) -> {
            BufferPool pool = known != null ? (BufferPool) known : new BufferPool(payloadBytes, limitBytes);
            pool.key = key;
            pool.users++;
            return pool;
        }));
    }

    /** The last PE to leave frees the memory. */
    public void leave(PeEnvironment me) {
        me.job().colocated().compute(key, (_, _) -> {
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
    public synchronized @Nullable PooledBuffer tryTakeLarge() {
        PooledBuffer buffer = large.pollLast();
        if (buffer == null && largeLeft > 0) {
            largeLeft--;
            buffer = allocate(largeBytes);
        }
        return buffer;
    }

    public synchronized void giveBack(PooledBuffer buffer) {
        (buffer.memory.byteSize() == SMALL_BYTES ? small : large).addLast(buffer);
    }

    /** All that the pool has taken from the system, which it keeps until the job ends. */
    public synchronized long allocatedBytes() {
        return allocatedBytes;
    }

    /** The part of that which connections hold now. */
    public synchronized long lentBytes() {
        return allocatedBytes - (long) small.size() * SMALL_BYTES - (long) large.size() * largeBytes;
    }

    private PooledBuffer allocate(int bytes) {
        allocatedBytes += bytes;
        MemorySegment memory = arena.allocate(bytes, 64);
        return new PooledBuffer(memory, memory.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN), new SocketRange(memory));
    }
}
