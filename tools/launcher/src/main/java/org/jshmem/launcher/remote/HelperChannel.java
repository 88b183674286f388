package org.jshmem.launcher.remote;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jshmem.launcher.remote.HelperMessage.HelperMessageKind;
import org.jshmem.mca.text.TextFile;
import org.jshmem.mca.text.ValueFormats;
import org.jshmem.net.AnonymousEncryption;
import org.jspecify.annotations.Nullable;

/**
 * Messages over a helper's stdin and stdout. Each is a line of text, because srun passes on only whole lines and a login
 * script may print lines of its own:
 *
 * <pre>@jshmem KIND number base64-data</pre>
 */
final class HelperChannel {
    /** Raised whenever launchers and helpers of different releases would misunderstand each other. */
    static final int PROTOCOL = 4;

    static final int MAX_LINE = 64 << 20;
    private static final String MARK = "@jshmem ";

    private final InputStream in;
    private final OutputStream out;
    private final Consumer<String> noise;
    private final byte[] buffer = new byte[64 << 10];
    private int position;
    private int limit;

    private final CompletableFuture<Boolean> keyAnswered = new CompletableFuture<>();

    /** The handshake that this end has begun. */
    private volatile @Nullable AnonymousEncryption offered;

    /** Set when the handshake is over. */
    private volatile @Nullable AnonymousEncryption encryption;

    /** Lines that are not messages go to {@code noise}. */
    HelperChannel(InputStream in, OutputStream out, Consumer<String> noise) {
        this.in = in;
        this.out = out;
        this.noise = noise;
    }

    /**
     * Encrypts the data of all later messages in both directions. It waits for the other end, so another thread must be
     * in {@link #receive}. No other thread may send meanwhile.
     */
    void startEncrypting() throws IOException {
        AnonymousEncryption initiator = new AnonymousEncryption(true);
        byte[] handshake = initiator.writeHandshake();
        offered = initiator;
        send(new HelperMessage(HelperMessageKind.KEY, 0, handshake));
        if (!keyAnswered.join()) {
            throw new IOException("the helper has gone");
        }
    }

    /** Any thread may call this. */
    synchronized void send(HelperMessage message) throws IOException {
        AnonymousEncryption cipher = encryption;
        byte[] bytes = cipher == null ? message.data() : cipher.encrypt(label(message), message.data());
        String data = Base64.getEncoder().encodeToString(bytes);
        out.write((MARK + label(message) + " " + data + "\n").getBytes(ISO_8859_1));
        out.flush();
    }

    /** The next message, or null at the end of the stream. One thread calls this. */
    @Nullable
    HelperMessage receive() throws IOException {
        HelperMessage message = readMessage();
        AnonymousEncryption cipher = encryption;
        if (message == null) {
            keyAnswered.complete(false);
            return null;
        }
        if (cipher != null) {
            return new HelperMessage(message.kind(), message.number(), cipher.decrypt(label(message), message.data()));
        }
        if (message.kind() == HelperMessageKind.KEY) {
            finishHandshake(message.data());
            return receive();
        }
        return message;
    }

    /** It holds the lock, so that every message after the answer is encrypted, and none before it. */
    private synchronized void finishHandshake(byte[] handshake) throws IOException {
        AnonymousEncryption begun = offered;
        AnonymousEncryption cipher = begun != null ? begun : new AnonymousEncryption(false);
        cipher.readHandshake(handshake);
        if (begun == null) {
            send(new HelperMessage(HelperMessageKind.KEY, 0, cipher.writeHandshake()));
        }
        cipher.finishHandshake();
        encryption = cipher;
        keyAnswered.complete(true);
    }

    private static String label(HelperMessage message) {
        return message.kind() + " " + message.number();
    }

    private @Nullable HelperMessage readMessage() throws IOException {
        for (String line = readLine(); line != null; line = readLine()) {
            int start = line.indexOf(MARK);
            if (start != 0 && !line.isBlank()) {
                noise.accept(start < 0 ? line : line.substring(0, start));
            }
            if (start >= 0) {
                return parse(line.substring(start + MARK.length()));
            }
        }
        return null;
    }

    private static HelperMessage parse(String text) throws IOException {
        String[] fields = text.split(" ", 3);
        try {
            return new HelperMessage(
                    HelperMessageKind.valueOf(fields[0]),
                    Integer.parseInt(fields[1]),
                    Base64.getDecoder().decode(fields[2].strip()));
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new IOException("a garbled message arrived: " + TextFile.excerpt(text), e);
        }
    }

    private @Nullable String readLine() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        while (line.size() <= MAX_LINE) {
            if (position == limit) {
                position = 0;
                limit = Math.max(0, in.read(buffer));
                if (limit == 0) {
                    return null;
                }
            }
            int start = position;
            while (position < limit && buffer[position] != '\n') {
                position++;
            }
            line.write(buffer, start, position - start);
            if (position < limit) {
                position++;
                return line.toString(UTF_8);
            }
        }
        throw new IOException("a line of over " + ValueFormats.bytes(MAX_LINE) + " arrived");
    }
}
