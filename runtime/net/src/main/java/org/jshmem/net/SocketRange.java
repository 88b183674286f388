package org.jshmem.net;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A movable range of native memory or of a primitive array, in the forms that each kind of {@link SocketIo} needs.
 * Moving it allocates nothing. Guarded by its owner.
 */
public final class SocketRange {
    private final MemorySegment memory;
    private final boolean isNative;
    private final long base;
    private final int capacity;
    private @Nullable ByteBuffer view;
    private int start;
    private int end;

    /** All of the memory, which must be less than 2 GiB. */
    public SocketRange(MemorySegment memory) {
        this.memory = memory;
        this.isNative = memory.isNative();
        this.base = memory.address();
        this.capacity = Math.toIntExact(memory.byteSize());
        this.end = capacity;
    }

    public static SocketRange of(byte[] bytes) {
        return new SocketRange(MemorySegment.ofArray(bytes));
    }

    public int capacity() {
        return capacity;
    }

    public SocketRange select(int start, int end) {
        // The kernel checks nothing.
        Objects.checkFromToIndex(start, end, capacity);
        this.start = start;
        this.end = end;
        return this;
    }

    /** Drops bytes from the front. */
    public void skip(int bytes) {
        select(start + bytes, end);
    }

    public int bytes() {
        return end - start;
    }

    /** Only for native memory and arrays of bytes. */
    public ByteBuffer buffer() {
        if (view == null) {
            view = memory.asByteBuffer();
        }
        return view.limit(end).position(start);
    }

    public boolean isNative() {
        return isNative;
    }

    /** Only for native memory. */
    public long address() {
        return base + start;
    }

    /** A segment that starts where the range does. It is a new object unless the range starts at 0. */
    public MemorySegment segment() {
        return start == 0 ? memory : memory.asSlice(start);
    }

    /** Copies bytes out of the range, from so far into it. */
    public void copyTo(int offset, MemorySegment to, long at, int bytes) {
        MemorySegment.copy(memory, (long) start + offset, to, at, bytes);
    }

    /** Copies bytes into the range, from so far into it. */
    public void copyFrom(MemorySegment from, long at, int offset, int bytes) {
        MemorySegment.copy(from, at, memory, (long) start + offset, bytes);
    }

    void copyTo(int offset, byte[] to, int at, int bytes) {
        MemorySegment.copy(memory, JAVA_BYTE, (long) start + offset, to, at, bytes);
    }

    void copyFrom(byte[] from, int at, int offset, int bytes) {
        MemorySegment.copy(from, at, memory, JAVA_BYTE, (long) start + offset, bytes);
    }
}
