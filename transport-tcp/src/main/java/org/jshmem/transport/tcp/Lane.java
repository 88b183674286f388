package org.jshmem.transport.tcp;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The links that one context sends through, each made on first use. Lane 0 is the default context's. */
final class Lane {
    private final int number;
    private final Links owner;
    private final Consumer<Link> connect;
    private final AtomicReferenceArray<@Nullable Link> byPeer;
    private volatile Link[] used = {};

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
