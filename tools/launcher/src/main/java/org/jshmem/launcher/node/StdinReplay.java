package org.jshmem.launcher.node;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.jshmem.mca.errors.Fault;
import org.jspecify.annotations.Nullable;

/**
 * Gives each attempt at a job the same stdin, since one that got only the rest would compute a wrong result. A file is
 * read again, and what comes from a pipe is recorded. A terminal's user is asked again.
 */
public final class StdinReplay {
    private static final long MAX_RECORDED = 1L << 30;
    private static final int CHUNK = 64 << 10;

    /** There is one stdin, and so at most one of these. */
    private static volatile @Nullable StdinReplay current;

    /** One attempt's view of stdin. */
    @FunctionalInterface
    public interface StdinChunks {
        /** The next bytes, or none at the end. */
        byte[] next() throws InterruptedException;
    }

    /** Held while waiting for stdin, so that a chunk is recorded before another attempt can ask for the next. */
    private final ReentrantLock taking = new ReentrantLock();

    /** Stdin itself if it is a file, and otherwise the recording. */
    private final RandomAccessFile file;

    private final boolean records;
    private final long start;
    private volatile @Nullable String failure;

    private StdinReplay(RandomAccessFile file, boolean records, long start) {
        this.file = file;
        this.records = records;
        this.start = start;
    }

    /** Called before the first attempt at a job that may have several. */
    public static void prepare(Path recording) {
        try {
            if (StandardStreams.inputIsFile()) {
                long start = StandardStreams.IN_CHANNEL.position();
                current = new StdinReplay(new RandomAccessFile("/dev/stdin", "r"), false, start);
            } else if (StandardStreams.inputIsPipe()) {
                current = new StdinReplay(new RandomAccessFile(recording.toFile(), "rw"), true, 0);
            }
        } catch (IOException e) {
            throw new Fault(Fault.FaultKind.SYSTEM, "Cannot keep stdin for a restart: " + e.getMessage(), e);
        }
    }

    /** Makes ready for another attempt, or says why that cannot have the same input. */
    public static Optional<String> rewind() {
        StdinReplay replay = current;
        try {
            if (replay != null && !replay.records) {
                StandardStreams.IN_CHANNEL.position(replay.start);
            }
        } catch (IOException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
        return Optional.ofNullable(replay == null ? null : replay.failure);
    }

    /** Whether PE 0's input must pass through this process. */
    static boolean isRecording() {
        StdinReplay replay = current;
        return replay != null && replay.records;
    }

    public static StdinChunks open() {
        StdinReplay replay = current;
        if (replay == null) {
            return StdinReader::take;
        }
        long[] position = {replay.start};
        return () -> {
            byte[] bytes = replay.chunkAt(position[0]);
            position[0] += bytes.length;
            return bytes;
        };
    }

    private byte[] chunkAt(long position) throws InterruptedException {
        byte[] kept = read(position);
        if (kept.length > 0 || !records) {
            return kept;
        }
        taking.lockInterruptibly();
        try {
            kept = read(position);
            return kept.length > 0 ? kept : record(StdinReader.take());
        } finally {
            taking.unlock();
        }
    }

    private synchronized byte[] read(long position) {
        try {
            byte[] bytes = new byte[Math.clamp(file.length() - position, 0, CHUNK)];
            file.seek(Math.min(position, file.length()));
            file.readFully(bytes);
            return bytes;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read stdin again", e);
        }
    }

    private synchronized byte[] record(byte[] bytes) {
        try {
            if (failure == null && file.length() + bytes.length > MAX_RECORDED) {
                failure = "it is a pipe of over 1 GiB";
            } else if (failure == null) {
                file.seek(file.length());
                file.write(bytes);
            }
        } catch (IOException e) {
            failure = e.getMessage();
        }
        return bytes;
    }
}
