package org.jshmem.frames;

import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The connections that one context sends through, each made on first use. Number 0 is the default context's. */
public final class ContextConnections {
    /** The program's traffic. */
    final PeersAwaitingQuiet program;

    /** The library's own, which must not cost the default context's next quiet a round trip. */
    final PeersAwaitingQuiet internal;

    private final int number;
    final ConnectionSet owner;
    private final Consumer<PeerConnection> connect;
    private final AtomicReferenceArray<@Nullable PeerConnection> byPeer;

    /** How many open contexts use these connections. Guarded by the transport. */
    public int users;

    /** Whether none did when the agent last looked, or since. Guarded by the transport. */
    public boolean unused;

    public ContextConnections(int number, int size, ConnectionSet owner, Consumer<PeerConnection> connect) {
        this.number = number;
        this.owner = owner;
        this.connect = connect;
        this.byPeer = new AtomicReferenceArray<>(size);
        this.program = new PeersAwaitingQuiet(1, size);
        this.internal = new PeersAwaitingQuiet(2, size);
    }

    public PeerConnection connection(int pe) {
        PeerConnection connection = byPeer.getAcquire(pe);
        return connection != null ? connection : create(pe);
    }

    @Nullable
    public PeerConnection existing(int pe) {
        return byPeer.getAcquire(pe);
    }

    public synchronized void close() {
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
            connection = new PeerConnection(owner, pe, number, false);
            connect.accept(connection);
            byPeer.set(pe, connection);
        }
        return connection;
    }
}
