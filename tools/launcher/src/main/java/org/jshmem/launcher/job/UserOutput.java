package org.jshmem.launcher.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jshmem.launcher.node.Node.Channel;
import org.jshmem.mca.jvm.Terminal;
import org.jspecify.annotations.Nullable;

/**
 * The user's stdout and stderr, where the PEs' bytes arrive unchanged and in whole lines. One lock serves both, since
 * they are often one pipe.
 */
final class UserOutput implements PeOutput {
    /** A longer line is passed on in parts. */
    static final int MAX_LINE = 4 << 20;

    private static final int LAUNCHER = -1;

    private static final byte[] ERASE = Terminal.ERASE_LINE.getBytes(UTF_8);

    private record OutputSource(int rank, Channel channel) {}

    private final Sink out;
    private final Sink err;
    private final boolean tagged;
    private final Consumer<IOException> onFailure;
    private final Map<OutputSource, ByteArrayOutputStream> unfinished = new HashMap<>();
    private boolean statusShown;

    /** Calls {@code onFailure} when a stream first refuses bytes, and drops what follows for that stream. */
    UserOutput(OutputStream out, OutputStream err, boolean tagged, Consumer<IOException> onFailure) {
        this.out = new Sink(out);
        this.err = new Sink(err);
        this.tagged = tagged;
        this.onFailure = onFailure;
    }

    @Override
    public synchronized void accept(int rank, Channel channel, byte[] bytes) {
        OutputSource source = new OutputSource(rank, channel);
        ByteArrayOutputStream held = unfinished.computeIfAbsent(source, _ -> new ByteArrayOutputStream());
        int whole = bytes.length;
        while (whole > 0 && bytes[whole - 1] != '\n') {
            whole--;
        }
        held.write(bytes, 0, whole);
        if (whole > 0) {
            release(source);
        }
        held.write(bytes, whole, bytes.length - whole);
        if (channel == Channel.ERR && startsWithErase(bytes, whole) && held.size() == bytes.length - whole) {
            showStatus(held.toByteArray());
            held.reset();
        } else if (bytes.length == 0 || held.size() >= MAX_LINE) {
            release(source);
        }
    }

    /** Shows PE 0's unfinished lines, which may be a prompt. */
    synchronized void showPrompt() {
        for (Channel channel : Channel.values()) {
            release(new OutputSource(0, channel));
        }
    }

    /** Shows all unfinished lines. The streams of a lost host never end, and its ranks go to other PEs. */
    synchronized void endStreams() {
        unfinished.keySet().forEach(this::release);
    }

    /** The launcher's own words. */
    synchronized void say(String message) {
        err.write(LAUNCHER, "", (message + "\n").getBytes(UTF_8));
    }

    private static boolean startsWithErase(byte[] bytes, int from) {
        return Arrays.equals(bytes, from, Math.min(bytes.length, from + ERASE.length), ERASE, 0, ERASE.length);
    }

    /** A PE's line of status stays until any other text comes. It never takes the place of a prompt. */
    private void showStatus(byte[] line) {
        if (out.openLineOwner == null && err.openLineOwner == null) {
            err.send(line);
            statusShown = true;
        }
    }

    private void release(OutputSource source) {
        ByteArrayOutputStream held = unfinished.get(source);
        if (held != null && held.size() > 0) {
            // Open MPI's tag: the job's number, then the rank.
            String tag = tagged ? "[1," + source.rank + "]<" + source.channel.streamName() + ">:" : "";
            (source.channel == Channel.OUT ? out : err).write(source.rank, tag, held.toByteArray());
            held.reset();
        }
    }

    private final class Sink {
        private OutputStream stream;
        /** Whose line is still open. */
        private @Nullable Integer openLineOwner;

        Sink(OutputStream stream) {
            this.stream = stream;
        }

        void write(int rank, String tag, byte[] bytes) {
            if (statusShown) {
                statusShown = false;
                err.send(ERASE);
            }
            ByteArrayOutputStream text = new ByteArrayOutputStream(bytes.length + 1);
            if (openLineOwner != null && openLineOwner != rank) {
                text.write('\n');
                openLineOwner = null;
            }
            byte[] tagBytes = tag.getBytes(UTF_8);
            int start = 0;
            for (int i = 0; i < bytes.length; i++) {
                if (bytes[i] == '\n' || i == bytes.length - 1) {
                    text.write(tagBytes, 0, openLineOwner == null ? tagBytes.length : 0);
                    text.write(bytes, start, i + 1 - start);
                    openLineOwner = bytes[i] == '\n' ? null : rank;
                    start = i + 1;
                }
            }
            send(text.toByteArray());
        }

        void send(byte[] bytes) {
            try {
                stream.write(bytes);
            } catch (IOException e) {
                stream = OutputStream.nullOutputStream();
                onFailure.accept(e);
            }
        }
    }
}
