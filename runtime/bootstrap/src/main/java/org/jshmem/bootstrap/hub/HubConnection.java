package org.jshmem.bootstrap.hub;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jshmem.mca.errors.Quietly;
import org.jshmem.net.Handshake;
import org.jshmem.net.Handshake.Service;
import org.jshmem.net.JobSecret;
import org.jspecify.annotations.Nullable;

/** A {@link HubServer}'s end of one connection. It never blocks, and holds a few hundred bytes until the other end is authenticated. */
final class HubConnection {
    private final SocketChannel channel;
    private final SelectionKey key;
    private final Handshake handshake;
    private final HubMessageCounter counter;
    private final Queue<ByteBuffer> unsent = new ArrayDeque<>();
    private final ByteBuffer length = ByteBuffer.allocate(Integer.BYTES);
    private @Nullable ByteBuffer body;
    private boolean authenticated;

    HubConnection(SelectionKey key, JobSecret secret, HubMessageCounter counter) throws IOException {
        this.counter = counter;
        this.channel = (SocketChannel) key.channel();
        this.key = key;
        handshake = new Handshake(Service.HUB, secret, channel);
        handshake.greet();
    }

    boolean isAuthenticated() {
        return authenticated;
    }

    /** The next whole message, or null when there is none yet. */
    @Nullable
    HubMessage receive() throws IOException {
        if (!authenticated && handshake.readHello() != null) {
            handshake.answer(true);
            authenticated = true;
        }
        if (authenticated && body == null && fill(length)) {
            body = ByteBuffer.allocate(HubMessage.checkLength(length.getInt(0), HubMessage.MAX_BYTES));
            length.clear();
        }
        ByteBuffer whole = body;
        if (whole == null || !fill(whole)) {
            return null;
        }
        body = null;
        counter.add(Integer.BYTES + whole.capacity());
        return HubMessage.decode(whole.flip());
    }

    /** Queues bytes, which many connections may share. */
    void send(byte[] bytes) {
        counter.add(bytes.length);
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

    private boolean fill(ByteBuffer buffer) throws IOException {
        if (channel.read(buffer) < 0) {
            throw new EOFException();
        }
        return !buffer.hasRemaining();
    }
}
