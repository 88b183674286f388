package org.jshmem.checkpoint;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.jshmem.mca.errors.Quietly;

/**
 * Removes large files without waiting for their space to be freed, which can take a third as long as writing them. The
 * name goes at once, but the file is open, so the work falls to the helper thread that closes it.
 */
final class BackgroundRemoval {
    private static final long MIN_BYTES = 8 << 20;

    /** For the whole JVM, since a program may name one folder through several checkpoint objects. */
    private static volatile CompletableFuture<Void> running = CompletableFuture.allOf();

    private BackgroundRemoval() {}

    static void remove(Path file) throws IOException {
        if (!Files.isRegularFile(file, NOFOLLOW_LINKS) || Files.size(file) < MIN_BYTES) {
            Files.deleteIfExists(file);
            return;
        }
        FileChannel open = FileChannel.open(file);
        try {
            Files.deleteIfExists(file);
        } finally {
            closeInBackground(open);
        }
    }

    /** Returns once the space is free, so that a disk never needs room for more than two saves. */
    static void await() {
        running.join();
    }

    private static synchronized void closeInBackground(FileChannel file) {
        running = CompletableFuture.allOf(
                running, CompletableFuture.runAsync(() -> Quietly.close(file), BackgroundSync::startHelper));
    }
}
