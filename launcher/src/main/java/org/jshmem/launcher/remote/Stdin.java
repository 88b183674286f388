package org.jshmem.launcher.remote;

import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.SynchronousQueue;
import org.jshmem.launcher.node.Threads;

/**
 * This process's stdin, read from first use on. A read of it cannot be called off, so one thread reads for all attempts
 * at a job: a failed attempt's own reader would swallow what is typed for the next.
 */
final class Stdin {
    private static final int CHUNK = 64 << 10;
    private static final BlockingQueue<byte[]> CHUNKS = new SynchronousQueue<>();

    static {
        Threads.start("jshmem-stdin-reader", Stdin::read);
    }

    private Stdin() {}

    /** The next bytes; none at the end, however often that is asked for. */
    static byte[] take() throws InterruptedException {
        return CHUNKS.take();
    }

    private static void read() throws InterruptedException {
        byte[] buffer = new byte[CHUNK];
        try {
            for (int count = System.in.read(buffer); count > 0; count = System.in.read(buffer)) {
                CHUNKS.put(Arrays.copyOf(buffer, count));
            }
        } catch (IOException e) {
            // A closed stdin is an empty one.
        }
        while (true) {
            CHUNKS.put(new byte[0]);
        }
    }
}
