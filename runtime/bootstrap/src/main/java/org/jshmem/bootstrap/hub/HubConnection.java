package org.jshmem.bootstrap.hub;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jshmem.mca.errors.Quietly;
import org.jshmem.net.ChannelSocketIo;
import org.jshmem.net.EncryptionMode;
import org.jshmem.net.Handshake;
import org.jshmem.net.Handshake.Service;
import org.jshmem.net.JobSecret;
import org.jshmem.net.SocketIo;
import org.jshmem.net.SocketRange;
import org.jspecify.annotations.Nullable;

/** A {@link HubServer}'s end of one connection. It never blocks, and holds a few hundred bytes until the other end is authenticated. */
final class HubConnection {
    private final SocketChannel channel;
    private final SelectionKey key;
    private final Handshake handshake;
    private final HubMessageCounter counter;
    private final InetAddress peer;
    private final Queue<SocketRange> unsent = new ArrayDeque<>();
    private final SocketRange length = SocketRange.of(new byte[Integer.BYTES]);
    private SocketIo io;
    private @Nullable SocketRange body;
    private boolean authenticated;

    HubConnection(SelectionKey key, JobSecret secret, EncryptionMode encryption, HubMessageCounter counter)
            throws IOException {
        this.counter = counter;
        this.channel = (SocketChannel) key.channel();
        this.key = key;
        peer = channel.socket().getInetAddress();
        io = new ChannelSocketIo(channel);
        handshake = new Handshake(Service.HUB, secret, encryption, peer, io);
        handshake.greet();
    }

    InetAddress peer() {
        return peer;
    }

    boolean isEncrypted() {
        return io.isEncrypted();
    }

    boolean isAuthenticated() {
        return authenticated;
    }

    /** The next whole message, or null when there is none yet. */
    @Nullable
    HubMessage receive() throws IOException {
        if (!authenticated && handshake.readHello() != null) {
            handshake.answer(true);
            io = handshake.protect(io);
            authenticated = true;
        }
        if (authenticated && body == null && fill(length)) {
            int bytes = length.select(0, Integer.BYTES).buffer().getInt();
            body = SocketRange.of(new byte[HubMessage.checkLength(bytes, HubMessage.MAX_BYTES)]);
        }
        SocketRange whole = body;
        if (whole == null || !fill(whole)) {
            return null;
        }
        body = null;
        counter.add(Integer.BYTES + whole.capacity());
        return HubMessage.decode(whole.select(0, whole.capacity()).buffer());
    }

    /** Queues bytes, which many connections may share. */
    void send(byte[] bytes) {
        counter.add(bytes.length);
        unsent.add(SocketRange.of(bytes));
        flush();
    }

    void flush() {
        boolean backlog;
        try {
            io.flush();
            while (!unsent.isEmpty()) {
                SocketRange rest = unsent.element();
                rest.skip(io.write(rest, false));
                if (rest.bytes() > 0) {
                    break;
                }
                unsent.remove();
            }
            backlog = !unsent.isEmpty() || io.hasBufferedOutput();
        } catch (IOException e) {
            // The next read meets the same error, after any last words of the other end.
            unsent.clear();
            backlog = false;
        }
        if (key.isValid()) {
            key.interestOps(SelectionKey.OP_READ | (backlog ? SelectionKey.OP_WRITE : 0));
        }
    }

    void sendFillerIfIdle() {
        try {
            io.sendFillerIfIdle();
            flush();
        } catch (IOException _) {
            // The next read meets the same error.
        }
    }

    void close() {
        Quietly.close(channel);
    }

    private boolean fill(SocketRange rest) throws IOException {
        int count = io.read(rest);
        if (count < 0) {
            throw new EOFException();
        }
        rest.skip(count);
        return rest.bytes() == 0;
    }
}
