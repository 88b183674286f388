package org.jshmem.transport.tcp;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Objects;

/** A movable range of some native memory, in the forms that both kinds of {@link SocketIo} need. Guarded by its owner. */
final class SocketRange {
    private final ByteBuffer view;
    private final long base;
    private int start;
    private int end;

    SocketRange(MemorySegment memory) {
        this.view = memory.asByteBuffer();
        this.base = memory.address();
    }

    int capacity() {
        return view.capacity();
    }

    SocketRange select(int start, int end) {
        // The kernel checks nothing.
        Objects.checkFromToIndex(start, end, view.capacity());
        this.start = start;
        this.end = end;
        return this;
    }

    ByteBuffer buffer() {
        return view.limit(end).position(start);
    }

    long address() {
        return base + start;
    }

    int bytes() {
        return end - start;
    }
}
