package org.jshmem.data.files;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.zip.Checksum;

/**
 * An open file that an interrupt does not close, as it would a FileChannel. A collective call must go on once all PEs
 * are in it.
 */
final class UninterruptibleFile implements AutoCloseable {
    static final int BUFFER_BYTES = 1 << 16;

    /** It is shut down, so it hands each task to its handler, which runs it on the calling thread. */
    private static final ExecutorService CALLING_THREAD =
            new ThreadPoolExecutor(0, 1, 0, TimeUnit.SECONDS, new SynchronousQueue<>(), (task, _) -> task.run());

    static {
        CALLING_THREAD.shutdown();
    }

    private final AsynchronousFileChannel channel;

    UninterruptibleFile(Path path, OpenOption... options) throws IOException {
        channel = AsynchronousFileChannel.open(path, Set.of(options), CALLING_THREAD);
    }

    long size() throws IOException {
        return channel.size();
    }

    boolean hasByteAt(long position) throws IOException {
        return result(channel.read(ByteBuffer.allocate(1), position)) > 0;
    }

    /** Fills the rest of a buffer. */
    void read(ByteBuffer buffer, long position) throws IOException {
        for (long at = position; buffer.hasRemaining(); ) {
            int count = result(channel.read(buffer, at));
            if (count < 0) {
                throw new EOFException("it was cut short while it was being read");
            }
            at += count;
        }
    }

    /** Adds a range of the file to a checksum, by way of the buffer. */
    void readInto(Checksum checksum, long start, long end, ByteBuffer buffer) throws IOException {
        for (long at = start; at < end; at += buffer.limit()) {
            read(buffer.clear().limit((int) Math.min(buffer.capacity(), end - at)), at);
            checksum.update(buffer.flip());
        }
    }

    /** Writes the rest of a buffer. */
    void write(ByteBuffer buffer, long position) throws IOException {
        for (long at = position; buffer.hasRemaining(); ) {
            at += result(channel.write(buffer, at));
        }
    }

    void force() throws IOException {
        channel.force(true);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private static int result(Future<Integer> done) throws IOException {
        try {
            return done.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
        } catch (InterruptedException e) {
            throw new AssertionError("a transfer that has ended is not waited for", e);
        }
    }
}
