package org.jshmem.frames;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicInteger;
import org.jshmem.spml.AtomicOp;
import org.jshmem.spml.Endpoint;
import org.jshmem.spml.WaitReason;
import org.jshmem.spml.Waiter;

/** Turns operations into frames on a context's connections, and does the waiting that connections will not. */
public final class FrameEndpoint implements Endpoint {
    /** Once more threads than this wait for replies, further ones sleep until theirs has come, instead of polling. */
    private static final int MAX_POLLING_THREADS = 4;

    /** Where the value comes that a thread waits for. */
    private static final ThreadLocal<long[]> VALUE = ThreadLocal.withInitial(() -> new long[1]);

    private final ContextConnections context;
    private final PeersAwaitingQuiet traffic;
    private final boolean internal;
    private final Waiter waiter;
    private final Runnable onClose;
    private final AtomicInteger awaiting = new AtomicInteger();
    private final ConfinedGets confinedGets = new ConfinedGets();
    private final WaitReason forRoom;
    private final WaitReason forReply;

    public FrameEndpoint(ContextConnections context, Waiter waiter, boolean internal, Runnable onClose) {
        this.context = context;
        this.traffic = internal ? context.internal : context.program;
        this.internal = internal;
        this.waiter = waiter;
        this.onClose = onClose;
        this.forRoom = new NetworkWaitReason("room to send to", context.owner.network);
        this.forReply = new NetworkWaitReason("a reply from", context.owner.network);
    }

    @Override
    public void store(int pe, long offset, int width, long bits) {
        post(context.connection(pe), FrameLayout.head(FrameLayout.STORE, offset, width, AtomicOp.FETCH), bits);
    }

    @Override
    public long load(int pe, long offset, int width) {
        return askForValue(pe, FrameLayout.head(FrameLayout.LOAD, offset, width, AtomicOp.FETCH), 0, 0);
    }

    @Override
    public void put(int pe, long offset, Object local, long at, long bytes) {
        int putType = internal ? FrameLayout.PUT_IN_PLACE : FrameLayout.PUT;
        long state = Waiter.START;
        for (long done = 0; done < bytes; ) {
            PeerConnection connection = context.connection(pe);
            long piece = connection.tryPut(
                    FrameLayout.head(putType, offset + done), local, at + done, bytes - done, traffic);
            done += piece;
            if (done < bytes) {
                state = makeRoom(connection, piece > 0 ? Waiter.START : state);
            } else if (bytes >= HeapWindows.MIN_BYTES) {
                awaitSource(connection);
            }
        }
    }

    @Override
    public void putSignal(
            int pe, long offset, Object local, long at, long bytes, long signal, AtomicOp op, long value) {
        put(pe, offset, local, at, bytes);
        update(pe, signal, Long.BYTES, op, value);
        // Somebody is waiting for a signal.
        flush(pe);
    }

    @Override
    public void get(int pe, long offset, Object local, long at, long bytes) {
        if (ConfinedGets.isConfined(local)) {
            confinedGets.get(this, pe, offset, (MemorySegment) local, at, bytes);
        } else if (bytes > 0) {
            roundTrip(context.connection(pe), FrameLayout.head(FrameLayout.GET, offset), bytes, 0, local, at, bytes);
            if (local instanceof MemorySegment segment && !segment.scope().isAlive()) {
                context.connection(pe).requests.destinations.throwIfStoreFailed();
            }
        }
    }

    @Override
    public void getNbi(int pe, long offset, Object local, long at, long bytes) {
        if (ConfinedGets.isConfined(local)) {
            get(pe, offset, local, at, bytes);
        } else if (bytes > 0) {
            requestNbi(context.connection(pe), FrameLayout.head(FrameLayout.GET, offset), bytes, 0, local, at, bytes);
        }
    }

    @Override
    public void update(int pe, long offset, int width, AtomicOp op, long operand) {
        post(context.connection(pe), FrameLayout.head(FrameLayout.UPDATE, offset, width, op), operand);
    }

    @Override
    public long fetch(int pe, long offset, int width, AtomicOp op, long operand, long expected) {
        return askForValue(pe, FrameLayout.head(FrameLayout.FETCH, offset, width, op), operand, expected);
    }

    @Override
    public void fetchNbi(
            int pe, long offset, int width, AtomicOp op, long operand, long expected, Object local, long at) {
        long head = FrameLayout.head(FrameLayout.FETCH, offset, width, op);
        requestNbi(context.connection(pe), head, operand, expected, local, at, -width);
    }

    @Override
    public void getIndexedNbi(
            int pe, long offset, int width, long[] indices, int from, int count, Object local, long at) {
        long head = FrameLayout.head(FrameLayout.GET_INDEXED, offset, width, AtomicOp.FETCH);
        postIndexed(pe, head, FrameLayout.MAX_INDICES, indices, from, count, local, at);
    }

    @Override
    public void updateIndexed(
            int pe, long offset, int width, AtomicOp op, long[] indices, int from, int count, Object local, long at) {
        long head = FrameLayout.head(FrameLayout.UPDATE_INDEXED, offset, width, op);
        postIndexed(pe, head, FrameLayout.MAX_INDICES / 2, indices, from, count, local, at);
    }

    @Override
    public void flush(int pe) {
        PeerConnection connection = context.existing(pe);
        if (connection != null) {
            connection.flush();
        }
    }

    @Override
    public void quiet(int pe) {
        PeerConnection connection = context.existing(pe);
        if (connection != null) {
            await(connection, requestAcknowledgement(connection));
            endQuiet(connection);
        }
    }

    @Override
    public void quiet() {
        if (!traffic.isEmpty()) {
            quietPeers();
        }
    }

    @Override
    public boolean keepsOrder() {
        return true;
    }

    @Override
    public void close() {
        onClose.run();
    }

    /** Whether all earlier operations on a PE are known to be complete. */
    public boolean isSettled(int pe) {
        PeerConnection connection = context.existing(pe);
        return connection == null || connection.isSettled(traffic);
    }

    /** What a peer's {@link RegionDirectory} says of an offset. */
    public long[] askForRegion(int pe, long offset) {
        long[] words = new long[RegionDirectory.REGION_WORDS];
        long head = FrameLayout.head(FrameLayout.GET_REGION, offset);
        roundTrip(context.connection(pe), head, 0, 0, words, 0, (long) words.length * Long.BYTES);
        return words;
    }

    private void post(PeerConnection connection, long head, long value) {
        for (long state = Waiter.START; !connection.tryPost(head, value, traffic); ) {
            state = makeRoom(connection, state);
        }
    }

    private void postIndexed(
            int pe, long head, int perFrame, long[] indices, int from, int count, Object local, long at) {
        for (int done = 0; done < count; done += Math.min(perFrame, count - done)) {
            PeerConnection connection = context.connection(pe);
            int piece = Math.min(perFrame, count - done);
            long place = at + (long) done * FrameLayout.width(head);
            long state = Waiter.START;
            while (!connection.tryIndexed(head, indices, from + done, piece, local, place, traffic)) {
                state = makeRoom(connection, state);
            }
        }
    }

    /** One step of a wait for room. It also reads, so that two PEs which flood each other both get on. */
    private long makeRoom(PeerConnection connection, long state) {
        return waiter.idle(state, forRoom, connection.peer, 0);
    }

    /** A put may go straight from its source, which the caller is free to change on return. */
    private void awaitSource(PeerConnection connection) {
        long mark = connection.sourceMark();
        for (long state = Waiter.START; !connection.hasSent(mark); ) {
            state = makeRoom(connection, state);
        }
    }

    private void requestNbi(
            PeerConnection connection, long head, long value, long expected, Object local, long at, long size) {
        long state = Waiter.START;
        while (connection.tryRequest(head, value, expected, local, at, size, false, null, traffic)
                == PeerConnection.NO_TICKET) {
            state = makeRoom(connection, state);
        }
    }

    private long askForValue(int pe, long head, long value, long expected) {
        long[] result = VALUE.get();
        roundTrip(context.connection(pe), head, value, expected, result, 0, -Long.BYTES);
        return result[0];
    }

    private void roundTrip(
            PeerConnection connection, long head, long value, long expected, Object local, long at, long size) {
        int threads = awaiting.incrementAndGet();
        try {
            Thread sleeper = threads > MAX_POLLING_THREADS ? Thread.currentThread() : null;
            long state = Waiter.START;
            long ticket;
            while ((ticket = connection.tryRequest(head, value, expected, local, at, size, true, sleeper, traffic))
                    == PeerConnection.NO_TICKET) {
                state = makeRoom(connection, state);
            }
            if (sleeper != null) {
                sleepUntil(connection, ticket, threads);
            }
            await(connection, ticket);
        } finally {
            awaiting.decrementAndGet();
        }
    }

    private void sleepUntil(PeerConnection connection, long ticket, int threads) {
        // A nap that had to outlast an interrupt could take the reply's wake-up for the interrupt's.
        boolean interrupted = Thread.interrupted();
        try {
            for (long state = Waiter.START; !connection.requests.isComplete(ticket); ) {
                state = waiter.sleep(state, threads, forReply, connection.peer, connection.isConnected() ? 0 : 1);
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void quietPeers() {
        // Ask all before waiting for any, so that the round trips overlap.
        for (int pe = traffic.next(0); pe >= 0; pe = traffic.next(pe + 1)) {
            requestAcknowledgement(context.connection(pe));
        }
        for (int pe = traffic.next(0); pe >= 0; pe = traffic.next(pe + 1)) {
            PeerConnection connection = context.connection(pe);
            await(connection, connection.requests.queue.added());
            endQuiet(connection);
        }
    }

    /** Only the program's own gets can lose their dest, so only its quiets are told. */
    private void endQuiet(PeerConnection connection) {
        connection.markQuiet(traffic);
        if (!internal) {
            connection.requests.destinations.throwIfStoreFailed();
        }
    }

    private long requestAcknowledgement(PeerConnection connection) {
        for (long state = Waiter.START; ; state = makeRoom(connection, state)) {
            long ticket = connection.tryRequestAcknowledgement(traffic);
            if (ticket != PeerConnection.NO_TICKET) {
                return ticket;
            }
        }
    }

    private void await(PeerConnection connection, long ticket) {
        for (long state = Waiter.START; !connection.requests.isComplete(ticket); ) {
            state = waiter.idle(state, forReply, connection.peer, connection.isConnected() ? 0 : 1);
        }
    }
}
