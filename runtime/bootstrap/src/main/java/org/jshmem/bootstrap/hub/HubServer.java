package org.jshmem.bootstrap.hub;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import org.jshmem.bootstrap.job.BootstrapSettings;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Quietly;
import org.jshmem.net.Deadline;
import org.jshmem.net.EncryptionMode;
import org.jshmem.net.JobSecret;
import org.jshmem.net.NetworkSettings;
import org.jshmem.net.SocketIo;
import org.jshmem.net.Sockets;

/** The sockets of the hub or of a relay: accepts connections, and hands the messages of authenticated ones to a handler. */
final class HubServer {
    /** Gives messages their meaning, on the server's thread. */
    interface ConnectionHandler {
        /** How many PEs are to connect. */
        int size();

        /** How many of those have yet to. */
        int missing();

        void received(HubConnection connection, HubMessage message) throws ProtocolException;

        void lost(HubConnection connection, IOException cause);

        /** No descriptor is left for the missing PEs. */
        void cannotAccept(IOException cause);
    }

    /** How many unauthenticated connections may wait beyond the two that each PE makes. The oldest gives way. */
    static final int SPARE_CONNECTIONS = 64;

    private static final Duration FILLER_INTERVAL = Duration.ofMillis(SocketIo.FILLER_MILLIS);

    private final Selector selector = Selector.open();
    private final SequencedSet<HubConnection> unauthenticated = new LinkedHashSet<>();
    private final ServerSocketChannel listener;
    private final JobSecret secret;
    private final Duration silence;
    private final ConnectionHandler handler;
    private final HubMessageCounter counter;
    private final EncryptionMode encryption;

    /** Never, until a connection is encrypted. */
    private Deadline nextFillers = Deadline.NEVER;

    HubServer(HubListener source, Settings settings, ConnectionHandler handler, HubMessageCounter counter)
            throws IOException {
        this.counter = counter;
        this.listener = source.channel();
        this.secret = source.contact().secret();
        this.silence = settings.get(BootstrapSettings.HOST_TIMEOUT);
        this.encryption = settings.get(NetworkSettings.ENCRYPT);
        this.handler = handler;
        listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
    }

    /** Serves what happens within the time given, or until {@link #wake}. It may return sooner. */
    void serve(long millis) throws IOException {
        selector.select(this::serve, Math.min(millis, nextFillers.millisLeft()));
        if (nextFillers.hasPassed()) {
            nextFillers = Deadline.after(FILLER_INTERVAL);
            for (SelectionKey key : selector.keys()) {
                if (key.isValid() && key.attachment() instanceof HubConnection connection) {
                    connection.sendFillerIfIdle();
                }
            }
        }
    }

    /** The only method that another thread may call. */
    void wake() {
        selector.wakeup();
    }

    void stopListening() throws IOException {
        listener.close();
        // A registered channel keeps its port until the next selection.
        selector.selectNow(this::serve);
    }

    void close() {
        selector.keys().forEach(key -> Quietly.close(key.channel()));
        Quietly.close(selector);
    }

    private void serve(SelectionKey key) {
        if (!key.isValid()) {
            return;
        }
        if (key.attachment() instanceof HubConnection connection) {
            serve(connection);
        } else {
            accept();
        }
    }

    private void serve(HubConnection connection) {
        try {
            connection.flush();
            for (HubMessage message = connection.receive(); message != null; message = connection.receive()) {
                handler.received(connection, message);
            }
            if (connection.isAuthenticated() && unauthenticated.remove(connection) && connection.isEncrypted()) {
                nextFillers = nextFillers.orEarlier(Deadline.after(FILLER_INTERVAL));
            }
        } catch (IOException e) {
            unauthenticated.remove(connection);
            // The handler may still tell the other end why.
            handler.lost(connection, e);
            connection.close();
        }
    }

    private void accept() {
        try {
            SocketChannel channel = listener.accept();
            if (channel != null) {
                greet(channel);
            }
        } catch (IOException e) {
            outOfDescriptors(e);
        }
    }

    private void greet(SocketChannel channel) {
        try {
            Sockets.tune(channel.socket(), silence);
            SelectionKey key = channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            HubConnection connection = new HubConnection(key, secret, encryption, counter);
            key.attach(connection);
            unauthenticated.add(connection);
            if (unauthenticated.size() > 2 * handler.size() + SPARE_CONNECTIONS) {
                unauthenticated.removeFirst().close();
            }
        } catch (IOException _) {
            // The caller hung up. A PE calls again.
            Quietly.close(channel);
        }
    }

    /** Unauthenticated connections give way, unless even all of their descriptors would be too few for the missing PEs. */
    private void outOfDescriptors(IOException cause) {
        int missing = handler.missing();
        if (unauthenticated.size() >= Math.max(missing, 1)) {
            unauthenticated.removeFirst().close();
            return;
        }
        // The call stays queued, and would wake the selector for ever.
        listener.keyFor(selector).interestOps(0);
        if (missing > 0) {
            handler.cannotAccept(cause);
        }
    }
}
