package org.jshmem.frames;

import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import org.jshmem.net.SocketRange;

/**
 * Shows part of a primitive array to a socket. That takes a few objects, so an array that is sent again reuses them. They
 * do not keep it alive. Guarded by its owner.
 */
final class ArrayWindow {
    private record ArrayView(Object array, long at, SocketRange range) {}

    private WeakReference<ArrayView> latest = new WeakReference<>(null);

    @SuppressWarnings("ReferenceEquality")
    SocketRange of(Object array, long at, int bytes) {
        ArrayView view = latest.get();
        if (view == null || view.array != array || view.at != at || view.range.capacity() != bytes) {
            view = new ArrayView(array, at, new SocketRange(segmentOf(array).asSlice(at, bytes)));
            latest = new WeakReference<>(view);
        }
        return view.range.select(0, bytes);
    }

    private static MemorySegment segmentOf(Object array) {
        return switch (array) {
            case long[] longs -> MemorySegment.ofArray(longs);
            case double[] doubles -> MemorySegment.ofArray(doubles);
            case int[] ints -> MemorySegment.ofArray(ints);
            case float[] floats -> MemorySegment.ofArray(floats);
            case short[] shorts -> MemorySegment.ofArray(shorts);
            default -> MemorySegment.ofArray((byte[]) array);
        };
    }
}
