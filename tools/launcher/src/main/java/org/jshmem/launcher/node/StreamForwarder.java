package org.jshmem.launcher.node;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.Consumer;

/** A thread that passes on one stream of a process. */
public final class StreamForwarder {
    private static final int CHUNK = 32 << 10;
    private static final Duration PATIENCE = Duration.ofMillis(50);
    private static final int IDLE_ROUNDS = 20;
    /** More than a pipe can hold, so more than a process can have left in it. */
    private static final long LEFT_BEHIND = 2 << 20;

    private final Consumer<byte[]> sink;
    private final Thread thread;
    private volatile boolean reading;
    private volatile long total;

    /** Starts at once. */
    public StreamForwarder(InputStream from, Consumer<byte[]> sink) {
        this.sink = new IncubatorWarningFilter(sink);
        thread = Thread.ofPlatform().name("jshmem-pump").daemon().unstarted(() -> copy(from));
        thread.start();
    }

    /**
     * Once the process has exited, waits until all that it wrote is passed on, however slow the sink is. A child that
     * it left behind may hold the stream open for ever, so this does not insist on the stream's end.
     */
    public void drain() throws InterruptedException {
        long limit = total + LEFT_BEHIND;
        int idle = 0;
        while (!thread.join(PATIENCE) && total < limit && idle < IDLE_ROUNDS) {
            idle += reading ? 1 : 0;
        }
        if (thread.isAlive()) {
            sink.accept(new byte[0]);
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // One thread writes.
    private void copy(InputStream from) {
        byte[] buffer = new byte[CHUNK];
        try (from) {
            for (int count = read(from, buffer); count >= 0; count = read(from, buffer)) {
                total += count;
                sink.accept(Arrays.copyOf(buffer, count));
            }
        } catch (IOException e) {
            // The stream was closed under us, which is its end too.
        }
        sink.accept(new byte[0]);
    }

    private int read(InputStream from, byte[] buffer) throws IOException {
        reading = true;
        int count = from.read(buffer);
        reading = false;
        return count;
    }
}
