package org.jshmem.frames;

import java.lang.foreign.MemorySegment;
import org.jshmem.spml.LocalBuffers;
import org.jspecify.annotations.Nullable;

/**
 * Stores the data of gets. The program may have closed a destination, and any thread may be the one that finds out, so
 * the exception is kept here until a requester asks for it.
 */
public final class GetDestinations {
    private volatile @Nullable IllegalStateException storeFailure;

    public void write(MemorySegment from, long offset, Object local, long at, long bytes) {
        try {
            LocalBuffers.write(from, offset, local, at, bytes);
        } catch (IllegalStateException e) {
            storeFailure = e;
        }
    }

    public void throwIfStoreFailed() {
        IllegalStateException cause = storeFailure;
        if (cause != null) {
            storeFailure = null;
            throw new IllegalStateException("dest was closed before its get had completed: quiet first", cause);
        }
    }
}
