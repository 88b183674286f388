package org.jshmem.collectives.messaging;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** What one PE and one peer have sent each other in the current collective. Both ends count alike. */
final class PeerCounters {
    final int peer;

    /** The peer's heap, or null when stores must go through the port. */
    final @Nullable MemorySegment direct;

    private final long firstInbox;
    private final long firstOutbox;
    private final int inboxBytes;

    long tag;
    long inbox;
    long outbox;
    long signalsSent;
    long signalsSeen;
    long deliveriesSent;
    long deliveriesSeen;
    long postsSent;
    long postsSeen;
    private int inboxUsed;
    private int outboxUsed;

    /** The one receive that may be open: where its bytes arrive, where they belong, and how many they are. */
    long arrival;

    long target;
    long expected;

    PeerCounters(GroupMember member, int peer) {
        this.peer = peer;
        this.direct = member.port().direct(peer);
        this.firstInbox = member.block(member.rank()) + member.layout().inbox(peer, 0);
        this.firstOutbox = member.block(peer) + member.layout().inbox(member.rank(), 0);
        this.inboxBytes = member.layout().inboxBytes();
    }

    void restart(long tag, int bank) {
        this.tag = tag;
        inbox = firstInbox + (long) bank * inboxBytes;
        outbox = firstOutbox + (long) bank * inboxBytes;
        signalsSent = tag;
        signalsSeen = tag;
        deliveriesSent = tag;
        deliveriesSeen = tag;
        postsSent = tag;
        postsSeen = tag;
        inboxUsed = GroupBlockLayout.PAYLOAD;
        outboxUsed = GroupBlockLayout.PAYLOAD;
    }

    /** Where in the peer's inbox the next message goes, or -1 when it does not fit. */
    long claimOutbox(long bytes) {
        if (bytes > inboxBytes - outboxUsed) {
            return -1;
        }
        long at = outbox + outboxUsed;
        outboxUsed += padded(bytes);
        return at;
    }

    /** The receiver's side of {@link #claimOutbox}. */
    long claimInbox(long bytes) {
        if (bytes > inboxBytes - inboxUsed) {
            return -1;
        }
        long at = inbox + inboxUsed;
        inboxUsed += padded(bytes);
        return at;
    }

    private static int padded(long bytes) {
        return (int) (bytes + Long.BYTES - 1) & -Long.BYTES;
    }
}
