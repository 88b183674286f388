package org.jshmem.frames;

import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.util.Arrays;
import org.jshmem.memheap.PeHeap;
import org.jshmem.net.SocketRange;
import org.jspecify.annotations.Nullable;

/** Shows ranges of this PE's heap to a socket, with no copy and no garbage. Guarded by its owner. */
final class HeapWindows {
    /** From this many bytes on, saving a copy is worth the system call of its own that it takes. */
    static final int MIN_BYTES = 128 << 10;

    /** A ByteBuffer holds less than 2 GiB. */
    private static final long WINDOW_BYTES = 1 << 30;

    private final PeHeap heap;
    private @Nullable SocketRange[] windows = {};

    HeapWindows(PeHeap heap) {
        this.heap = heap;
    }

    /** The range, or a first part of it. */
    SocketRange of(long offset, long bytes) throws ProtocolException {
        // Checked each time, as the pages may have been given back since the transfer began.
        if (!heap.isCommitted(offset, bytes)) {
            throw new ProtocolException("a transfer names memory that has been freed");
        }
        int index = (int) (offset / WINDOW_BYTES);
        SocketRange window = index < windows.length ? windows[index] : null;
        if (window == null) {
            window = open(index);
        }
        int start = (int) (offset % WINDOW_BYTES);
        return window.select(start, (int) Math.min(start + bytes, window.capacity()));
    }

    private SocketRange open(int index) {
        MemorySegment rest = heap.memory().asSlice(index * WINDOW_BYTES);
        SocketRange window = new SocketRange(rest.asSlice(0, Math.min(rest.byteSize(), WINDOW_BYTES)));
        windows = Arrays.copyOf(windows, Math.max(windows.length, index + 1));
        windows[index] = window;
        return window;
    }
}
