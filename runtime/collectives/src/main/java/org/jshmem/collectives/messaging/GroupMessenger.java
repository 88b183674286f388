package org.jshmem.collectives.messaging;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import org.jshmem.spml.LocalBuffers;
import org.jshmem.spml.Port;
import org.jshmem.spml.Waiter;

/**
 * Signals and ordered messages between the members of one group, for one thread at a time.
 *
 * <p><b>Tags.</b> A collective's tag is a hash of the call, its arguments and its place in the group's sequence. Each
 * counter in an inbox counts from the tag, so what a PE in another call sends is never accepted. A mismatch therefore
 * always blocks, and the {@link PeerWait} finds out why.
 *
 * <p><b>Confirmation.</b> A call is confirmed once this PE has heard from every member, directly or through others,
 * that it is in the same call. No PE waits for data, changes a user's buffer or leaves before that. So a collective
 * succeeds on all PEs or on none, and one that is not yet confirmed can be given up or run again. No PE can be two
 * collectives ahead of another, so two banks of inboxes are enough.
 *
 * <p><b>Messages.</b> While they fit, they go to the receiver's inbox at once, often in the cache line or TCP segment of
 * the counter. For the others the receiver posts an address, and the sender puts straight to it. Both ends name the
 * same length, and a message of no bytes is no message.
 */
public final class GroupMessenger {
    private static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle();
    private static final int NOBODY = -1;

    /** A sender is never this many messages ahead: its inbox would be full. */
    private static final long MAX_LEAD = 4096;

    private final Port port;
    private final MemorySegment heap;
    private final PeerCounters[] countersByPeer;
    private final PeerWait peerWait;
    private final Runnable barrier;
    private final int smallBytes;

    private long tag;
    private int bank;
    private boolean confirmed;
    private int maxRequests;
    private int requests;

    /** The peer for which the port holds something back, in the hope that more follows for the same TCP segment. */
    private int held = NOBODY;

    /** {@code barrier} must signal along chains from every member to every other. */
    public GroupMessenger(GroupMember member, PeerWait peerWait, Runnable barrier) {
        this.port = member.port();
        this.heap = member.heap();
        this.peerWait = peerWait;
        this.barrier = barrier;
        this.smallBytes = member.layout().inboxBytes() - GroupBlockLayout.PAYLOAD;
        this.countersByPeer = new PeerCounters[member.size()];
        for (int peer = 0; peer < countersByPeer.length; peer++) {
            countersByPeer[peer] = new PeerCounters(member, peer);
        }
    }

    /** Starts a collective, given how many have succeeded before it. */
    public void begin(long tag, long round) {
        this.tag = tag;
        bank = (int) round & 1;
        confirmed = false;
        maxRequests = 0;
    }

    /** Makes every so many sends wait until all earlier ones have arrived. 0 means never. */
    public void limitRequests(int max) {
        maxRequests = max;
        requests = 0;
    }

    /** Returns once every member is known to be in the same call, with nothing held back. */
    public void confirmSameCall() {
        if (!confirmed) {
            confirmed = true;
            barrier.run();
        }
        flush();
    }

    /** Gives up a collective that will never be confirmed. Nothing of it is in flight afterwards. */
    public void abandon() {
        held = NOBODY;
        quiet();
    }

    boolean isConfirmed() {
        return confirmed;
    }

    /** Lets the caller's own messages stand in for the barrier, if that has not run and they fit an inbox. */
    boolean waiveBarrier(long bytes) {
        if (confirmed || bytes > smallBytes) {
            return false;
        }
        confirmed = true;
        return true;
    }

    long tag() {
        return tag;
    }

    /** Where a member keeps the inbox that no peer writes to. */
    long ownInbox(GroupMember member, int pe) {
        return member.block(pe) + member.layout().inbox(pe, bank) + GroupBlockLayout.PAYLOAD;
    }

    void signal(int peer) {
        PeerCounters counters = counters(peer);
        store(counters, GroupBlockLayout.SIGNALS, ++counters.signalsSent);
    }

    void awaitSignal(int peer) {
        PeerCounters counters = counters(peer);
        await(counters, GroupBlockLayout.SIGNALS, ++counters.signalsSeen);
    }

    void send(int peer, long from, long bytes) {
        if (bytes == 0) {
            return;
        }
        PeerCounters counters = counters(peer);
        long to = counters.claimOutbox(bytes);
        if (to < 0) {
            confirmSameCall();
            await(counters, GroupBlockLayout.POSTS, ++counters.postsSeen);
            to = (long) LONG.get(heap, counters.inbox + GroupBlockLayout.POSTED_ADDRESS);
        }
        MemorySegment direct = counters.direct;
        if (direct == null) {
            hold(peer);
            port.put(peer, to, heap, from, bytes);
        } else {
            LocalBuffers.copy(heap, from, direct, to, bytes);
        }
        store(counters, GroupBlockLayout.DELIVERIES, ++counters.deliveriesSent);
        if (maxRequests > 0 && ++requests % maxRequests == 0) {
            quiet();
        }
    }

    /** Opens the next receive from a peer, without waiting. */
    void post(int peer, long into, long bytes) {
        PeerCounters counters = counters(peer);
        counters.target = into;
        counters.expected = bytes;
        if (bytes == 0) {
            return;
        }
        counters.arrival = counters.claimInbox(bytes);
        if (counters.arrival < 0) {
            counters.arrival = into;
            store(counters, GroupBlockLayout.POSTED_ADDRESS, into);
            store(counters, GroupBlockLayout.POSTS, ++counters.postsSent);
        }
    }

    /** Waits for the open receive, and says where its bytes are: at the posted address, or still in the inbox. */
    long awaitArrival(int peer) {
        PeerCounters counters = countersByPeer[peer];
        if (counters.expected > 0) {
            confirmSameCall();
            await(counters, GroupBlockLayout.DELIVERIES, ++counters.deliveriesSeen);
        }
        return counters.arrival;
    }

    /** Waits until the bytes of the open receive are at the posted address. */
    void complete(int peer) {
        long arrival = awaitArrival(peer);
        PeerCounters counters = countersByPeer[peer];
        if (counters.expected > 0 && arrival != counters.target) {
            LocalBuffers.copy(heap, arrival, heap, counters.target, counters.expected);
        }
    }

    /** Waits until a word of some mapped heap has the given value. */
    void awaitWord(MemorySegment memory, long at, long value) {
        flush();
        for (long state = Waiter.START; (long) LONG.getAcquire(memory, at) != value; ) {
            state = peerWait.idle(state, PeerWait.WHOLE_HOST);
        }
    }

    private PeerCounters counters(int peer) {
        PeerCounters counters = countersByPeer[peer];
        if (counters.tag != tag) {
            counters.restart(tag, bank);
        }
        return counters;
    }

    private void store(PeerCounters counters, long word, long value) {
        MemorySegment direct = counters.direct;
        if (direct == null) {
            hold(counters.peer);
            port.fence(counters.peer);
            port.store(counters.peer, counters.outbox + word, Long.BYTES, value);
        } else {
            LONG.setRelease(direct, counters.outbox + word, value);
        }
    }

    private void await(PeerCounters counters, long word, long count) {
        flush();
        long at = counters.inbox + word;
        long state = Waiter.START;
        while (Long.compareUnsigned((long) LONG.getAcquire(heap, at) - count, MAX_LEAD) >= 0) {
            state = peerWait.idle(state, counters.peer);
        }
    }

    /** A quiet of the whole port would also wait for PEs that this call has nothing to do with. */
    private void quiet() {
        for (PeerCounters counters : countersByPeer) {
            if (counters.tag == tag) {
                port.quiet(counters.peer);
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
