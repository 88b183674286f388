package org.jshmem.launcher.node;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jshmem.mca.jvm.ProcessSignals;
import org.jshmem.mca.jvm.Terminal;

/**
 * This process's stdin, read from first use on. A read of it cannot be called off, so one thread reads for all attempts
 * at a job: a failed attempt's own reader would swallow what is typed for the next.
 */
final class StdinReader {
    private static final int CHUNK = 64 << 10;
    private static final int O_NONBLOCK = 0x800;
    private static final Duration FOREGROUND_POLL = Duration.ofMillis(200);
    private static final BlockingQueue<byte[]> CHUNKS = new SynchronousQueue<>();
    private static final AtomicBoolean STARTED = new AtomicBoolean();

    private StdinReader() {}

    /** The next bytes; none at the end, however often that is asked for. */
    static byte[] take() throws InterruptedException {
        if (!STARTED.getAndSet(true)) {
            BackgroundThreads.start("jshmem-stdin-reader", StdinReader::read);
        }
        return CHUNKS.take();
    }

    /** False where a PE's own read would fail for want of data, would stop a job in the background, or must be recorded. */
    static boolean suitsAPe() {
        return !STARTED.get()
                && !StdinReplay.isRecording()
                && !isNonBlocking()
                && !(Terminal.feedsInput()
                        && ProcessStatus.of(ProcessHandle.current())
                                .filter(ProcessStatus::inBackground)
                                .isPresent());
    }

    /** Copies to the end, or until the reader has gone. */
    static void copyTo(OutputStream pipe) throws InterruptedException {
        try (pipe) {
            StdinReplay.StdinChunks input = StdinReplay.open();
            for (byte[] bytes = input.next(); bytes.length > 0; bytes = input.next()) {
                pipe.write(bytes);
                pipe.flush();
            }
        } catch (IOException e) {
            // PE 0 reads no more.
        }
    }

    private static void read() throws InterruptedException {
        if (Terminal.feedsInput()) {
            // A read from the background then fails, where it would have stopped the whole job.
            var _ = ProcessSignals.ignore("TTIN");
        }
        byte[] buffer = new byte[CHUNK];
        for (int count = read(buffer); count > 0; count = read(buffer)) {
            CHUNKS.put(Arrays.copyOf(buffer, count));
        }
        while (true) {
            CHUNKS.put(new byte[0]);
        }
    }

    private static int read(byte[] buffer) throws InterruptedException {
        while (true) {
            try {
                return StandardStreams.IN.read(buffer);
            } catch (IOException e) {
                if (!Terminal.feedsInput()
                        || ProcessStatus.of(ProcessHandle.current())
                                .filter(ProcessStatus::hasTerminal)
                                .isEmpty()) {
                    // A closed stdin is an empty one.
                    return -1;
                }
                Thread.sleep(FOREGROUND_POLL);
            }
        }
    }

    private static boolean isNonBlocking() {
        String key = "flags:";
        try {
            return Files.readAllLines(Path.of("/proc/self/fdinfo/0")).stream()
                    .filter(line -> line.startsWith(key))
                    .anyMatch(line ->
                            (Long.parseLong(line.substring(key.length()).strip(), 8) & O_NONBLOCK) != 0);
        } catch (IOException e) {
            return false;
        }
    }
}
