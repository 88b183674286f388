package org.jshmem.transport.tcp;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The links that one context sends through, each made on first use. Lane 0 is the default context's. */
final class ContextConnections {
    private static final Object BUSY = new Object();
    private static final AtomicReferenceFieldUpdater<ContextConnections, @Nullable Object> STATE =
            AtomicReferenceFieldUpdater.newUpdater(ContextConnections.class, Object.class, "state");

    private final int number;
    private final ConnectionPoller owner;
    private final Consumer<PeerConnection> connect;
    private final AtomicReferenceArray<@Nullable PeerConnection> byPeer;
    private volatile PeerConnection[] used = {};

    /**
     * Null if a quiet has nothing to complete, so that one between puts over shared memory need not visit the links.
     * A sender queues and then makes it BUSY. A quiet makes it its own thread, then completes what the links hold, and
     * then clears it unless it has changed. All of that is volatile, so one of the two sees the other's first step.
     */
    private volatile @Nullable Object state;

    /** How many open contexts use this lane. Guarded by the transport. */
    int users;

    ContextConnections(int number, int size, ConnectionPoller owner, Consumer<PeerConnection> connect) {
        this.number = number;
        this.owner = owner;
        this.connect = connect;
        this.byPeer = new AtomicReferenceArray<>(size);
    }

    PeerConnection connection(int pe) {
        PeerConnection connection = byPeer.getAcquire(pe);
        return connection != null ? connection : create(pe);
    }

    @Nullable
    PeerConnection existing(int pe) {
        return byPeer.getAcquire(pe);
    }

    /** Not a copy: callers only read it. */
    PeerConnection[] used() {
        return used;
    }

    void noteQueued() {
        if (state != BUSY) {
            state = BUSY;
        }
    }

    boolean isQuiet() {
        return state == null;
    }

    void beginQuiet() {
        state = Thread.currentThread();
    }

    void endQuiet() {
        STATE.compareAndSet(this, Thread.currentThread(), null);
    }

    private synchronized PeerConnection create(int pe) {
        PeerConnection connection = byPeer.get(pe);
        if (connection == null) {
            connection = new PeerConnection(owner, pe, number);
            PeerConnection[] more = Arrays.copyOf(used, used.length + 1);
            more[used.length] = connection;
            used = more;
            byPeer.set(pe, connection);
            connect.accept(connection);
        }
        return connection;
    }
}
