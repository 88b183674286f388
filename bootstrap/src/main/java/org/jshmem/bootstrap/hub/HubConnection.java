package org.jshmem.bootstrap.hub;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jshmem.mca.errors.Quietly;
import org.jshmem.net.JobSecret;
import org.jspecify.annotations.Nullable;

/** The hub's end of one connection. It never blocks, and holds a few dozen bytes until the other end is proven. */
final class HubConnection {
    private enum Expecting {
        RESPONSE,
        LENGTH,
        BODY
    }

    private final SocketChannel channel;
    private final SelectionKey key;
    private final JobSecret secret;
    private final byte[] challenge = HubHandshake.challenge();
    private final Queue<ByteBuffer> unsent = new ArrayDeque<>();
    private Expecting expecting = Expecting.RESPONSE;
    private ByteBuffer incoming = ByteBuffer.allocate(HubHandshake.RESPONSE_BYTES);

    HubConnection(SelectionKey key, JobSecret secret) {
        this.channel = (SocketChannel) key.channel();
        this.key = key;
        this.secret = secret;
        send(challenge);
    }

    boolean isProven() {
        return expecting != Expecting.RESPONSE;
    }

    /** The next whole frame, or null when there is none yet. */
    @Nullable
    HubMessage receive() throws IOException {
        while (true) {
            if (channel.read(incoming) < 0) {
                throw new EOFException();
            }
            if (incoming.hasRemaining()) {
                return null;
            }
            ByteBuffer whole = incoming.flip();
            switch (expecting) {
                case RESPONSE -> {
                    send(HubHandshake.confirm(secret, challenge, whole));
                    expect(Expecting.LENGTH, Integer.BYTES);
                }
                case LENGTH -> expect(Expecting.BODY, HubMessage.checkLength(whole.getInt(), HubMessage.MAX_BYTES));
                case BODY -> {
                    expect(Expecting.LENGTH, Integer.BYTES);
                    return HubMessage.decode(whole);
                }
            }
        }
    }

    /** Queues bytes, which many connections may share. */
    void send(byte[] bytes) {
        unsent.add(ByteBuffer.wrap(bytes));
        flush();
    }

    void flush() {
        try {
            while (!unsent.isEmpty()) {
                channel.write(unsent.element());
                if (unsent.element().hasRemaining()) {
                    break;
                }
                unsent.remove();
            }
        } catch (IOException e) {
            // The next read meets the same error, after any last words of the other end.
            unsent.clear();
        }
        if (key.isValid()) {
            key.interestOps(SelectionKey.OP_READ | (unsent.isEmpty() ? 0 : SelectionKey.OP_WRITE));
        }
    }

    void close() {
        Quietly.close(channel);
    }

    private void expect(Expecting next, int bytes) {
        expecting = next;
        incoming = ByteBuffer.allocate(bytes);
    }
}
