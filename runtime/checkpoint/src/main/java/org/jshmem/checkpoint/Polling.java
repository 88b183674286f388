package org.jshmem.checkpoint;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Waits for something to happen in a file system. */
final class Polling {
    private static final long PAUSE_NANOS = 20_000_000;

    /** Gives null while there is nothing to find. */
    @FunctionalInterface
    interface FileProbe<T> {
        @Nullable
        T find() throws IOException;
    }

    private Polling() {}

    /** Returns what the probe finds, or null once the time is up. */
    static <T> @Nullable T until(Duration patience, FileProbe<T> probe) throws IOException {
        long start = System.nanoTime();
        T found = probe.find();
        while (found == null && System.nanoTime() - start < patience.toNanos()) {
            LockSupport.parkNanos(PAUSE_NANOS);
            found = probe.find();
        }
        return found;
    }
}
