package org.jshmem.transport.tcp;

import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The connections that one context sends through, each made on first use. Number 0 is the default context's. */
final class ContextConnections {
    /** The program's traffic. */
    final PeersAwaitingQuiet program;

    /** The library's own, which must not cost the default context's next quiet a round trip. */
    final PeersAwaitingQuiet internal;

    private final int number;
    private final ConnectionPoller poller;
    private final Consumer<PeerConnection> connect;
    private final AtomicReferenceArray<@Nullable PeerConnection> byPeer;

    /** How many open contexts use these connections. Guarded by the transport. */
    int users;

    /** Whether none did when the agent last looked, or since. Guarded by the transport. */
    boolean unused;

    ContextConnections(int number, int size, ConnectionPoller poller, Consumer<PeerConnection> connect) {
        this.number = number;
        this.poller = poller;
        this.connect = connect;
        this.byPeer = new AtomicReferenceArray<>(size);
        this.program = new PeersAwaitingQuiet(1, size);
        this.internal = new PeersAwaitingQuiet(2, size);
    }

    PeerConnection connection(int pe) {
        PeerConnection connection = byPeer.getAcquire(pe);
        return connection != null ? connection : create(pe);
    }

    @Nullable
    PeerConnection existing(int pe) {
        return byPeer.getAcquire(pe);
    }

    synchronized void close() {
        for (int pe = 0; pe < byPeer.length(); pe++) {
            PeerConnection connection = byPeer.get(pe);
            if (connection != null) {
                connection.close();
            }
        }
    }

    private synchronized PeerConnection create(int pe) {
        PeerConnection connection = byPeer.get(pe);
        if (connection == null) {
            connection = new PeerConnection(poller, pe, number, false);
            byPeer.set(pe, connection);
            connect.accept(connection);
        }
        return connection;
    }
}
