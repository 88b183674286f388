package org.jshmem.mailbox;

import static org.jshmem.mailbox.Envelopes.HEAD_BYTES;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Carries batches to and from other hosts in {@link Envelopes}, and relays those of other PEs. All between two PEs take
 * the same two hops, so they stay in order.
 *
 * <p>The hops have rings of their own, which every PE empties whatever its program does. So a receiver that does not
 * read holds up nobody but its own senders. What bounds memory instead is a window for each pair: a sender has at most
 * so many bytes under way or held by the receiver, which gives credit only when its program reads.
 */
final class BatchRouter {
    private final HostRoutes routes;
    private final int rank;
    private final int window;
    private final BatchPool batchPool;
    private final ArrivedBatches arrived;
    private final BatchPool bundlePool;
    private final ArrivedBatches arrivedBundles;
    private final PeerRings rings;
    private final OutgoingBundles outgoing;
    private final ArrayDeque<MessageBatch> unopened = new ArrayDeque<>();

    /** Bundles of the envelopes for this PE that came while its program was not reading. */
    private final ArrayDeque<MessageBatch> held = new ArrayDeque<>();

    private final @Nullable RoutedWriter[] writers;

    /** By sender, the bytes that have been read and not yet credited. */
    private final int[] uncreditedBytes;

    /** {@code hops} is the memory of the hops' rings. What is meant for this PE goes to {@code arrived}. */
    BatchRouter(HostRoutes routes, MailboxMemory hops, int window, BatchPool batchPool, ArrivedBatches arrived) {
        int pes = hops.layout().pes();
        this.routes = routes;
        this.rank = hops.rank();
        this.window = window;
        this.batchPool = batchPool;
        this.arrived = arrived;
        this.bundlePool = new BatchPool(hops.layout().batchBytes());
        this.arrivedBundles = new ArrivedBatches(bundlePool, pes);
        this.rings = new PeerRings(hops, bundlePool, arrivedBundles);
        this.outgoing = new OutgoingBundles(routes, rings, hops.layout());
        this.writers = new RoutedWriter[pes];
        this.uncreditedBytes = new int[pes];
    }

    boolean reaches(int pe) {
        return routes.isRemote(pe);
    }

    RoutedWriter writer(int pe) {
        RoutedWriter writer = writers[pe];
        if (writer == null) {
            writer = new RoutedWriter(outgoing, batchPool, rank, pe, window);
            writers[pe] = writer;
        }
        return writer;
    }

    /**
     * Delivers or relays the envelopes that have come, and returns whether there were any. A {@link #send} must follow.
     *
     * @param isReading whether those for this PE count as arrived, or are held
     */
    boolean receive(boolean isReading) {
        boolean moved = isReading && !held.isEmpty();
        while (isReading && !held.isEmpty()) {
            deliverOrRelay(held.remove(), true);
        }
        moved |= rings.receive();
        arrivedBundles.moveTo(unopened, 0);
        while (!unopened.isEmpty()) {
            deliverOrRelay(unopened.remove(), isReading);
        }
        return moved;
    }

    /** Sends what others wait for, and with {@code all} this PE's own batches too. Returns whether any bytes moved. */
    boolean send(boolean all) {
        return outgoing.send(all);
    }

    void quiet() {
        rings.quiet();
    }

    void release() {
        rings.release();
        held.clear();
    }

    private void deliverOrRelay(MessageBatch bundle, boolean isReading) {
        byte[] bytes = bundle.bytes;
        for (int at = 0; at < bundle.size; ) {
            int sender = Envelopes.sender(bytes, at);
            int receiver = Envelopes.receiver(bytes, at);
            long header = Envelopes.header(bytes, at);
            int length = Envelopes.length(header);
            if (receiver != rank) {
                outgoing.withRoom(receiver, length, true).append(bytes, at, length);
            } else if (Envelopes.isCredit(header)) {
                writer(sender).credit(MailboxLayout.partLength(header));
            } else if (isReading) {
                arrived.forPart(sender, header).append(bytes, at + HEAD_BYTES, length - HEAD_BYTES);
                credit(sender, length);
            } else {
                heldWithRoom(length).append(bytes, at, length);
            }
            at += length;
        }
        bundlePool.give(bundle);
    }

    private void credit(int sender, int bytes) {
        uncreditedBytes[sender] += bytes;
        if (uncreditedBytes[sender] >= window / 2) {
            MessageBatch bundle = outgoing.withRoom(sender, HEAD_BYTES, true);
            Envelopes.begin(bundle, rank, sender, Envelopes.creditHeader(uncreditedBytes[sender]));
            uncreditedBytes[sender] = 0;
        }
    }

    private MessageBatch heldWithRoom(int length) {
        MessageBatch last = held.peekLast();
        if (last == null || !last.hasRoom(length, 0)) {
            last = bundlePool.take(length, 0);
            held.add(last);
        }
        return last;
    }
}
