package org.jshmem.checkpoint;

import java.io.Flushable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Syncs a large file on a helper thread while it is still being written. The disk then works during the copying and
 * checksumming, and little is left for the last sync.
 */
final class BackgroundSync {
    static final long STRIDE_BYTES = 16 << 20;

    private final Flushable sync;
    private CompletableFuture<Void> running = CompletableFuture.allOf();
    private long unsynced;

    BackgroundSync(Flushable sync) {
        this.sync = sync;
    }

    /** Never waits for the disk. */
    void wrote(long bytes) throws IOException {
        unsynced += bytes;
        if (unsynced >= STRIDE_BYTES && running.isDone()) {
            await();
            unsynced = 0;
            running = CompletableFuture.runAsync(this::syncUnchecked, BackgroundSync::startHelper);
        }
    }

    /** Returns once everything is on the disk. */
    void finish() throws IOException {
        await();
        sync.flush();
    }

    /** The kernel reports a failed write to only one sync, so no sync's outcome may be dropped. */
    private void await() throws IOException {
        try {
            running.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof UncheckedIOException failed) {
                throw Objects.requireNonNull(failed.getCause());
            }
            throw new IOException(e);
        }
    }

    private void syncUnchecked() {
        try {
            sync.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void startHelper(Runnable task) {
        Thread.ofPlatform()
                .daemon()
                .inheritInheritableThreadLocals(false)
                .name("jshmem-sync")
                .start(task);
    }
}
