package org.jshmem.transport.tcp;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The links that one context sends through, each made on first use. Lane 0 is the default context's. */
final class Lane {
    private static final Object BUSY = new Object();
    private static final AtomicReferenceFieldUpdater<Lane, @Nullable Object> STATE =
            AtomicReferenceFieldUpdater.newUpdater(Lane.class, Object.class, "state");

    private final int number;
    private final Links owner;
    private final Consumer<Link> connect;
    private final AtomicReferenceArray<@Nullable Link> byPeer;
    private volatile Link[] used = {};

    /**
     * Null if a quiet has nothing to complete, so that one between puts over shared memory need not visit the links.
     * A sender queues and then makes it BUSY. A quiet makes it its own thread, then completes what the links hold, and
     * then clears it unless it has changed. All of that is volatile, so one of the two sees the other's first step.
     */
    private volatile @Nullable Object state;

    /** How many open contexts use this lane. Guarded by the transport. */
    int users;

    Lane(int number, int size, Links owner, Consumer<Link> connect) {
        this.number = number;
        this.owner = owner;
        this.connect = connect;
        this.byPeer = new AtomicReferenceArray<>(size);
    }

    Link link(int pe) {
        Link link = byPeer.getAcquire(pe);
        return link != null ? link : create(pe);
    }

    @Nullable
    Link existing(int pe) {
        return byPeer.getAcquire(pe);
    }

    /** Not a copy: callers only read it. */
    Link[] used() {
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

    private synchronized Link create(int pe) {
        Link link = byPeer.get(pe);
        if (link == null) {
            link = new Link(owner, pe, number);
            Link[] more = Arrays.copyOf(used, used.length + 1);
            more[used.length] = link;
            used = more;
            byPeer.set(pe, link);
            connect.accept(link);
        }
        return link;
    }
}
