package org.jshmem.checkpoint;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Objects;
import java.util.SequencedMap;
import org.jshmem.bootstrap.job.AttemptId;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Log;
import org.jshmem.mca.errors.Quietly;
import org.jspecify.annotations.Nullable;

/**
 * Keeps other jobs out of a folder, from this job's first use of it until the job ends or deletes the checkpoint.
 * The journals of tasks use it too.
 *
 * <p>PE 0 locks two bytes of the folder's empty lock file. Byte 0 is the one that all jobs compete for. The other byte
 * follows from the launcher's run number, and so tells a restarted job that the holder is its own earlier attempt on a
 * cut-off host. Such a job replaces the file, and {@link WriterFence} keeps the earlier attempt from doing harm.
 */
public final class FolderLocks {
    /** The processes of a job that was just killed may take a moment to go. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    /** Each lock is an open file, and a program may use a new folder for every save. */
    private static final int MAX_HELD = 256;

    /**
     * This JVM's locks by the identity of their files, the least recently used first. A process loses its lock when it
     * closes any channel to the file, so a file that is listed here must not be opened again.
     */
    private static final SequencedMap<Object, HeldLock> HELD = new LinkedHashMap<>(16, 0.75f, true);

    /** One job's hold on one folder. */
    public static final class HeldLock {
        private final FolderLocks owner;
        private final FileChannel channel;

        /** The save that counted when this job last looked: 0 for none, and null if the job does not know. */
        @Nullable
        Long knownSave;

        private HeldLock(FolderLocks owner, FileChannel channel) {
            this.owner = owner;
            this.channel = channel;
        }
    }

    private final AttemptId attempt;
    private boolean warned;

    public FolderLocks(AttemptId attempt) {
        this.attempt = attempt;
    }

    public AttemptId attempt() {
        return attempt;
    }

    /** Takes the lock, or finds that this job still has it. */
    public HeldLock acquire(Path file) throws IOException {
        HeldLock lock = Polling.until(PATIENCE, () -> {
            synchronized (HELD) {
                try {
                    return tryAcquire(file);
                } catch (NoSuchFileException _) {
                    // The holder has just removed the file.
                    return null;
                }
            }
        });
        if (lock == null) {
            throw inUse(" If that job's host has died, remove " + file + ".");
        }
        return lock;
    }

    /** Removes a held lock with its file. */
    public void discard(Path file, HeldLock lock) throws IOException {
        synchronized (HELD) {
            HELD.values().remove(lock);
            try (FileChannel _ = lock.channel) {
                Files.deleteIfExists(file);
            }
        }
    }

    public void releaseAll() {
        synchronized (HELD) {
            for (HeldLock lock : HELD.values().toArray(new HeldLock[0])) {
                if (lock.owner == this) {
                    Quietly.close(lock.channel);
                    HELD.values().remove(lock);
                }
            }
        }
    }

    private @Nullable HeldLock tryAcquire(Path file) throws IOException {
        try {
            Files.createFile(file);
        } catch (FileAlreadyExistsException _) {
            // Only the lock counts, and not the file.
        }
        Object identity = identityOf(file);
        HeldLock held = HELD.get(identity);
        if (held == null) {
            return tryLockFile(file, identity);
        }
        if (held.owner == this) {
            return held;
        }
        if (!attempt.isLaterThan(held.owner.attempt)) {
            throw inUse("");
        }
        Files.delete(file);
        return tryAcquire(file);
    }

    private @Nullable HeldLock tryLockFile(Path file, Object identity) throws IOException {
        FileChannel channel = FileChannel.open(file, WRITE, NOFOLLOW_LINKS);
        boolean heldByThisRun = !tryLockByte(file, channel, 1 + (attempt.run() >>> 34));
        // The lock is worth nothing if its file was replaced meanwhile.
        if (heldByThisRun
                || !tryLockByte(file, channel, 0)
                || !Files.exists(file)
                || !identity.equals(identityOf(file))) {
            channel.close();
            if (heldByThisRun && attempt.restarts() > 0) {
                Files.delete(file);
            }
            return null;
        }
        if (HELD.size() == MAX_HELD) {
            Quietly.close(HELD.pollFirstEntry().getValue().channel);
        }
        HeldLock lock = new HeldLock(this, channel);
        HELD.put(identity, lock);
        return lock;
    }

    private boolean tryLockByte(Path file, FileChannel channel, long position) {
        try {
            return channel.tryLock(position, 1, false) != null;
        } catch (OverlappingFileLockException _) {
            return false;
        } catch (IOException e) {
            if (!warned) {
                Log.warn("Cannot lock " + file + " (" + e.getMessage()
                        + "), so a second job in that folder would be noticed only once it had saved.");
            }
            warned = true;
            return true;
        }
    }

    private static Object identityOf(Path file) throws IOException {
        return Objects.requireNonNullElse(
                Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS)
                        .fileKey(),
                file);
    }

    private static Fault inUse(String advice) {
        return Fault.badInput("another job is using that folder. Give each job a folder of its own." + advice);
    }
}
