package org.jshmem.mailbox;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers {@link Envelopes} by their next hop, so that those for all PEs of one host share a message. */
final class OutgoingBundles {
    private static final class OpenBundle {
        final int hop;
        final MessageBatch envelopes;
        boolean isListed;
        boolean isUrgent;

        OpenBundle(int hop, int capacity) {
            this.hop = hop;
            this.envelopes = new MessageBatch(new byte[capacity]);
        }
    }

    private final HostRoutes routes;
    private final PeerRings rings;
    private final int capacity;
    private final @Nullable OpenBundle[] byHop;
    private final List<OpenBundle> unsent = new ArrayList<>();
    private final BackloggedWriters backlogged = new BackloggedWriters();

    OutgoingBundles(HostRoutes routes, PeerRings rings, MailboxLayout layout) {
        this.routes = routes;
        this.rings = rings;
        this.capacity = layout.batchBytes();
        this.byHop = new OpenBundle[layout.pes()];
    }

    /** The most that one bundle holds. */
    int capacity() {
        return capacity;
    }

    /**
     * The bundle to which the caller appends an envelope for a PE.
     *
     * @param isUrgent whether it leaves with the next {@link #send}, rather than wait for more envelopes
     */
    MessageBatch withRoom(int receiver, int length, boolean isUrgent) {
        OpenBundle bundle = towards(receiver);
        if (!bundle.envelopes.hasRoom(length, 0)) {
            write(bundle);
        }
        if (!bundle.isListed) {
            bundle.isListed = true;
            unsent.add(bundle);
        }
        bundle.isUrgent |= isUrgent;
        return bundle.envelopes;
    }

    /** Makes what has been gathered for a PE urgent. */
    void markUrgent(int receiver) {
        OpenBundle bundle = towards(receiver);
        bundle.isUrgent = bundle.isListed;
    }

    /** Sends all bundles, or only the urgent ones, and returns whether any bytes moved. */
    boolean send(boolean all) {
        boolean moved = backlogged.push();
        for (int i = unsent.size() - 1; i >= 0; i--) {
            OpenBundle bundle = unsent.get(i);
            if (all || bundle.isUrgent) {
                write(bundle);
                bundle.isListed = false;
                unsent.set(i, unsent.getLast());
                unsent.removeLast();
                moved = true;
            }
        }
        return moved;
    }

    private OpenBundle towards(int receiver) {
        int hop = routes.nextHop(receiver);
        OpenBundle bundle = byHop[hop];
        if (bundle == null) {
            bundle = new OpenBundle(hop, capacity);
            byHop[hop] = bundle;
        }
        return bundle;
    }

    private void write(OpenBundle bundle) {
        backlogged.send(rings.writer(bundle.hop), bundle.envelopes.bytes, bundle.envelopes.size, 0);
        bundle.envelopes.size = 0;
        bundle.isUrgent = false;
    }
}
