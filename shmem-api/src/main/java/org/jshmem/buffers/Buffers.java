package org.jshmem.buffers;

import net.openhft.chronicle.bytes.Bytes;
import org.agrona.concurrent.AtomicBuffer;
import org.jshmem.SymmetricArray;

/**
 * Views of a symmetric array's bytes through Agrona and Chronicle Bytes. A view shares the array's memory, covers at
 * most 2 GiB (take a slice of a larger array), and checks its bounds. Making one is not collective.
 *
 * <p>A view stays safe to touch after {@link SymmetricArray#free} or the end of the job. The heap reuses a freed array's
 * place once no PE can reach a view of it, which it finds out by running the garbage collector now and then.
 *
 * <p>Both libraries need JVM flags, which {@code jshmem run} passes. Without them these methods throw an
 * IllegalStateException that lists the flags.
 */
public final class Buffers {
    private Buffers() {}

    /**
     * {@return an Agrona view of this PE's elements}
     *
     * @param array an array or slice of any type
     */
    public static AtomicBuffer agrona(SymmetricArray array) {
        return AgronaViews.of(() -> PinnedBuffers.local(array));
    }

    /**
     * {@return an Agrona view of a PE's elements}
     *
     * @param array an array or slice of any type
     * @param pe this PE, or one that shares memory with it
     * @throws IllegalArgumentException for a PE that only the network reaches
     */
    public static AtomicBuffer agrona(SymmetricArray array, int pe) {
        return AgronaViews.of(() -> PinnedBuffers.of(array, pe));
    }

    /**
     * {@return a Chronicle view of this PE's elements} It starts empty, ready for writing from byte 0. To read bytes that
     * are already there, call its {@code readPositionRemaining(position, length)}.
     *
     * @param array an array or slice of any type
     */
    public static Bytes<?> chronicle(SymmetricArray array) {
        return ChronicleViews.of(() -> PinnedBuffers.local(array));
    }

    /**
     * {@return a Chronicle view of a PE's elements} It starts as {@link #chronicle(SymmetricArray)} describes.
     *
     * @param array an array or slice of any type
     * @param pe this PE, or one that shares memory with it
     * @throws IllegalArgumentException for a PE that only the network reaches
     */
    public static Bytes<?> chronicle(SymmetricArray array, int pe) {
        return ChronicleViews.of(() -> PinnedBuffers.of(array, pe));
    }
}
