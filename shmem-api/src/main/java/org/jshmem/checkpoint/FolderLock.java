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

/** Keeps two jobs from changing one folder at once, when each would sweep away the other's unfinished save. */
public final class FolderLock implements AutoCloseable {
    private final Path file;
    private @Nullable FileChannel channel;

    public FolderLock(CheckpointFolder folder) {
        this.file = folder.path().resolve("jshmem.lock");
    }

    /** Takes the lock, until {@link #close} or the end of this process. */
    public void acquire() throws IOException {
        channel = FileChannel.open(file, CREATE, WRITE, NOFOLLOW_LINKS);
        if (!tryLock(channel)) {
            throw Fault.badInput("another job is saving there. Give each job a folder of its own.");
        }
    }

    /** Removes the held lock's file. */
    public void discard() throws IOException {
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
