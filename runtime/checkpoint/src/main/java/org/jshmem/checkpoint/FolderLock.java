package org.jshmem.checkpoint;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.mca.errors.Fault;
import org.jspecify.annotations.Nullable;

/** Refuses the second of two jobs that would change one folder at once, when it would make the first one's save fail. */
final class FolderLock implements AutoCloseable {
    private final Path file;
    private @Nullable FileChannel channel;

    FolderLock(CheckpointFolder folder) {
        this.file = folder.path().resolve("jshmem.lock");
    }

    /**
     * Takes the lock, until {@link #close} or the end of this process. A restarted job does without if need be, since the
     * holder may be its own earlier self on a cut-off host, and it removes that lock's file for the sake of later jobs.
     */
    void acquire(boolean restarted) throws IOException {
        channel = FileChannel.open(file, CREATE, WRITE, NOFOLLOW_LINKS);
        if (tryLock(channel)) {
            return;
        }
        if (!restarted) {
            throw Fault.badInput("another job is saving there. Give each job a folder of its own.");
        }
        discard();
    }

    /** Removes the lock's file. */
    void discard() throws IOException {
        Files.deleteIfExists(file);
    }

    @Override
    public void close() {
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException _) {
            // The file holds nothing.
        }
    }

    private static boolean tryLock(FileChannel channel) {
        try {
            return channel.tryLock() != null;
        } catch (OverlappingFileLockException _) {
            return false;
        } catch (IOException _) {
            // Some cluster file systems have no locks. A save is worth more than this guard.
            return true;
        }
    }
}
