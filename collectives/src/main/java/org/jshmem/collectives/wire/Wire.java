package org.jshmem.collectives.wire;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import org.jshmem.spml.Port;
import org.jshmem.spml.Waiting;

/**
 * Signals and ordered messages between the members of one group, for one thread at a time.
 *
 * <p><b>Tags.</b> A collective's tag is a hash of the call, its arguments and its place in the group's sequence. Each
 * counter in an inbox counts from the tag, so what a PE in another call sends is never accepted. A mismatch therefore
 * always blocks, and the {@link Pacer} finds out why.
 *
 * <p><b>Agreement.</b> No PE waits for data, changes a user's buffer or leaves before it has heard, through some chain
 * of tagged messages, from every member. So a collective succeeds on all PEs or on none, and one that has not agreed can
 * be given up or run again. No PE can be two collectives ahead of another, so two banks of inboxes are enough.
 *
 * <p><b>Messages.</b> While they fit, they go to the receiver's inbox at once, often in the cache line or TCP segment of
 * the counter. For the others the receiver posts an address, and the sender puts straight to it. Both ends name the
 * same length, and a message of no bytes is no message.
 */
public final class Wire {
    private static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle();
    private static final int NOBODY = -1;

    /** A sender is never this many messages ahead: its inbox would be full. */
    private static final long MAX_LEAD = 4096;

    private final Port port;
    private final MemorySegment heap;
    private final Link[] links;
    private final Pacer pacer;
    private final Runnable barrier;
    private final int smallBytes;

    private long tag;
    private int bank;
    private boolean agreed;
    private int maxRequests;
    private int requests;

    /** The peer for which the port holds something back, in the hope that more follows for the same TCP segment. */
    private int held = NOBODY;

    /** {@code barrier} must signal along chains from every member to every other. */
    public Wire(Seat seat, Pacer pacer, Runnable barrier) {
        this.port = seat.port();
        this.heap = seat.heap();
        this.pacer = pacer;
        this.barrier = barrier;
        this.smallBytes = seat.layout().inboxBytes() - Layout.PAYLOAD;
        this.links = new Link[seat.size()];
        for (int peer = 0; peer < links.length; peer++) {
            links[peer] = new Link(seat, peer);
        }
    }

    /** Starts a collective, given how many have succeeded before it. */
    public void begin(long tag, long round) {
        this.tag = tag;
        bank = (int) round & 1;
        agreed = false;
        maxRequests = 0;
    }

    /** Makes every so many sends wait until all earlier ones have arrived. 0 means never. */
    public void limitRequests(int max) {
        maxRequests = max;
        requests = 0;
    }

    /** Returns once every member is known to be in the same call, with nothing held back. */
    public void agree() {
        if (!agreed) {
            agreed = true;
            barrier.run();
        }
        flush();
    }

    /** Gives up a collective that will never agree. Nothing of it is in flight afterwards. */
    public void abandon() {
        held = NOBODY;
        quiet();
    }

    boolean agreed() {
        return agreed;
    }

    /** Lets the caller's own messages stand in for the barrier, if that has not run and they fit an inbox. */
    boolean waiveBarrier(long bytes) {
        if (agreed || bytes > smallBytes) {
            return false;
        }
        agreed = true;
        return true;
    }

    long tag() {
        return tag;
    }

    /** Where a member keeps the inbox that no peer writes to. */
    long ownInbox(Seat seat, int pe) {
        return seat.block(pe) + seat.layout().inbox(pe, bank) + Layout.PAYLOAD;
    }

    void signal(int peer) {
        Link link = link(peer);
        store(link, Layout.SIGNALS, ++link.signalsSent);
    }

    void awaitSignal(int peer) {
        Link link = link(peer);
        await(link, Layout.SIGNALS, ++link.signalsSeen);
    }

    void send(int peer, long from, long bytes) {
        if (bytes == 0) {
            return;
        }
        Link link = link(peer);
        long to = link.claimOutbox(bytes);
        if (to < 0) {
            agree();
            await(link, Layout.POSTS, ++link.postsSeen);
            to = (long) LONG.get(heap, link.inbox + Layout.POSTED_ADDRESS);
        }
        MemorySegment direct = link.direct;
        if (direct == null) {
            hold(peer);
            port.put(peer, to, heap, from, bytes);
        } else {
            MemorySegment.copy(heap, from, direct, to, bytes);
        }
        store(link, Layout.DELIVERIES, ++link.deliveriesSent);
        if (maxRequests > 0 && ++requests % maxRequests == 0) {
            quiet();
        }
    }

    /** Opens the next receive from a peer, without waiting. */
    void post(int peer, long into, long bytes) {
        Link link = link(peer);
        link.target = into;
        link.expected = bytes;
        if (bytes == 0) {
            return;
        }
        link.arrival = link.claimInbox(bytes);
        if (link.arrival < 0) {
            link.arrival = into;
            store(link, Layout.POSTED_ADDRESS, into);
            store(link, Layout.POSTS, ++link.postsSent);
        }
    }

    /** Waits for the open receive, and says where its bytes are: at the posted address, or still in the inbox. */
    long awaitArrival(int peer) {
        Link link = links[peer];
        if (link.expected > 0) {
            agree();
            await(link, Layout.DELIVERIES, ++link.deliveriesSeen);
        }
        return link.arrival;
    }

    /** Waits until the bytes of the open receive are at the posted address. */
    void complete(int peer) {
        long arrival = awaitArrival(peer);
        Link link = links[peer];
        if (link.expected > 0 && arrival != link.target) {
            MemorySegment.copy(heap, arrival, heap, link.target, link.expected);
        }
    }

    /** Waits until a word of some mapped heap has the given value. */
    void awaitWord(MemorySegment memory, long at, long value) {
        flush();
        for (long state = Waiting.START; (long) LONG.getAcquire(memory, at) != value; ) {
            state = pacer.idle(state, Pacer.EVERYONE);
        }
    }

    private Link link(int peer) {
        Link link = links[peer];
        if (link.tag != tag) {
            link.restart(tag, bank);
        }
        return link;
    }

    private void store(Link link, long word, long value) {
        MemorySegment direct = link.direct;
        if (direct == null) {
            hold(link.peer);
            port.fence();
            port.store(link.peer, link.outbox + word, Long.BYTES, value);
        } else {
            LONG.setRelease(direct, link.outbox + word, value);
        }
    }

    private void await(Link link, long word, long count) {
        flush();
        long at = link.inbox + word;
        long state = Waiting.START;
        while (Long.compareUnsigned((long) LONG.getAcquire(heap, at) - count, MAX_LEAD) >= 0) {
            state = pacer.idle(state, link.peer);
        }
    }

    /** A quiet of the whole port would also wait for PEs that this call has nothing to do with. */
    private void quiet() {
        for (Link link : links) {
            if (link.tag == tag) {
                port.quiet(link.peer);
            }
        }
    }

    private void hold(int peer) {
        if (held != peer) {
            flush();
            held = peer;
        }
    }

    private void flush() {
        int peer = held;
        if (peer != NOBODY) {
            held = NOBODY;
            port.flush(peer);
        }
    }
}
