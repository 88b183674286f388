package org.jshmem.bootstrap.hub;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;

/** Until closed, takes the place of System.err, as a pipe whose reader has stopped: the first line blocks its writer. */
final class CapturedStderr implements AutoCloseable {
    final BlockingQueue<String> printed = new LinkedBlockingQueue<>();

    private final PrintStream real = System.err;
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();

    CapturedStderr() {
        System.setErr(new PrintStream(OutputStream.nullOutputStream(), true, UTF_8) {
            @Override
            public void println(String line) {
                printed.add(line);
                closed.join();
            }
        });
    }

    @Override
    public void close() {
        System.setErr(real);
        closed.complete(true);
    }
}
