package org.jshmem.transport.tcp;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicReference;
import org.jshmem.spml.AtomicOp;
import org.jshmem.spml.Endpoint;
import org.jshmem.spml.LocalBuffers;
import org.jshmem.spml.WaitReason;
import org.jshmem.spml.Waiter;
import org.jspecify.annotations.Nullable;

/** Turns operations into frames on a lane's links, and does the waiting that links will not. */
final class TcpEndpoint implements Endpoint {
    private static final int BOUNCE_BYTES = 1 << 20;

    /** Never started: a segment that it may not access is confined to one thread. */
    private static final Thread OTHER_THREAD = Thread.ofPlatform()
            .inheritInheritableThreadLocals(false)
            .name("jshmem-other")
            .unstarted(() -> {});

    private final ContextConnections context;
    private final Waiter waiter;
    private final Runnable onClose;
    private final AtomicReference<byte @Nullable []> spareBounce = new AtomicReference<>();

    /** False for the library's own traffic, which must not cost the default context's next quiet a round trip. */
    private final boolean tracked;

    private final WaitReason forRoom = new TcpWaitReason("room to send to");
    private final WaitReason forReply = new TcpWaitReason("a reply from");

    TcpEndpoint(ContextConnections context, Waiter waiter, boolean tracked, Runnable onClose) {
        this.context = context;
        this.waiter = waiter;
        this.tracked = tracked;
        this.onClose = onClose;
    }

    @Override
    public void store(int pe, long offset, int width, long bits) {
        post(context.connection(pe), FrameLayout.head(FrameLayout.STORE, offset, width, AtomicOp.FETCH), bits);
    }

    @Override
    public long load(int pe, long offset, int width) {
        return roundTrip(
                context.connection(pe), FrameLayout.head(FrameLayout.LOAD, offset, width, AtomicOp.FETCH), 0, 0);
    }

    @Override
    public void put(int pe, long offset, Object local, long at, long bytes) {
        long state = Waiter.START;
        for (long done = 0; done < bytes; ) {
            PeerConnection connection = context.connection(pe);
            long piece = connection.tryPut(offset + done, local, at + done, bytes - done, tracked);
            noteQueued();
            done += piece;
            state = piece > 0 ? Waiter.START : waiter.idle(state, forRoom, pe, 0);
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
        if (isConfined(local)) {
            getThroughBounce(pe, offset, (MemorySegment) local, at, bytes);
        } else if (bytes > 0) {
            PeerConnection connection = context.connection(pe);
            await(
                    connection,
                    request(connection, FrameLayout.head(FrameLayout.GET, offset), bytes, 0, local, at, bytes, false));
        }
    }

    @Override
    public void getNbi(int pe, long offset, Object local, long at, long bytes) {
        if (isConfined(local)) {
            get(pe, offset, local, at, bytes);
        } else if (bytes > 0) {
            request(
                    context.connection(pe),
                    FrameLayout.head(FrameLayout.GET, offset),
                    bytes,
                    0,
                    local,
                    at,
                    bytes,
                    false);
        }
    }

    @Override
    public void update(int pe, long offset, int width, AtomicOp op, long operand) {
        post(context.connection(pe), FrameLayout.head(FrameLayout.UPDATE, offset, width, op), operand);
    }

    @Override
    public long fetch(int pe, long offset, int width, AtomicOp op, long operand, long expected) {
        return roundTrip(
                context.connection(pe), FrameLayout.head(FrameLayout.FETCH, offset, width, op), operand, expected);
    }

    @Override
    public void fetchNbi(
            int pe, long offset, int width, AtomicOp op, long operand, long expected, Object local, long at) {
        request(
                context.connection(pe),
                FrameLayout.head(FrameLayout.FETCH, offset, width, op),
                operand,
                expected,
                local,
                at,
                -width,
                false);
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
            askForProof(connection);
            await(connection, connection.requests.issued());
        }
    }

    @Override
    public void quiet() {
        if (!tracked || !context.isQuiet()) {
            quietLinks();
        }
    }

    @Override
    public void close() {
        onClose.run();
    }

    private void post(PeerConnection connection, long head, long value) {
        for (long state = Waiter.START; !connection.tryPost(head, value, tracked); ) {
            state = waiter.idle(state, forRoom, connection.peer, 0);
        }
        noteQueued();
    }

    private void noteQueued() {
        if (tracked) {
            context.noteQueued();
        }
    }

    private long request(
            PeerConnection connection,
            long head,
            long value,
            long expected,
            @Nullable Object local,
            long at,
            long size,
            boolean claim) {
        for (long state = Waiter.START; ; state = waiter.idle(state, forRoom, connection.peer, 0)) {
            long ticket = connection.tryRequest(head, value, expected, local, at, size, claim);
            if (ticket != PeerConnection.NO_TICKET) {
                noteQueued();
                return ticket;
            }
        }
    }

    private long roundTrip(PeerConnection connection, long head, long value, long expected) {
        long ticket = request(connection, head, value, expected, null, 0, 0, true);
        try {
            await(connection, ticket);
            return connection.requests.value(ticket);
        } finally {
            connection.requests.release(ticket);
        }
    }

    private void quietLinks() {
        context.beginQuiet();
        PeerConnection[] used = context.used();
        // Ask all before waiting for any, so that the round trips overlap.
        for (PeerConnection connection : used) {
            askForProof(connection);
        }
        for (PeerConnection connection : used) {
            await(connection, connection.requests.issued());
        }
        context.endQuiet();
    }

    private void askForProof(PeerConnection connection) {
        if (!tracked || connection.isDirty()) {
            request(connection, FrameLayout.head(FrameLayout.FLUSH, 0), 0, 0, null, 0, 0, false);
        }
    }

    private void await(PeerConnection connection, long ticket) {
        for (long state = Waiter.START; !connection.requests.isComplete(ticket); ) {
            state = waiter.idle(state, forReply, connection.peer, connection.isConnected() ? 0 : 1);
        }
        connection.requests.throwIfMishap();
    }

    private static boolean isConfined(Object local) {
        return local instanceof MemorySegment segment && !segment.isAccessibleBy(OTHER_THREAD);
    }

    /** Any thread may read a reply, but only the caller may write to a confined segment. */
    private void getThroughBounce(int pe, long offset, MemorySegment dest, long at, long bytes) {
        byte[] bounce = spareBounce.getAndSet(null);
        if (bounce == null || bounce.length < Math.min(bytes, BOUNCE_BYTES)) {
            bounce = new byte[(int) Math.min(bytes, BOUNCE_BYTES)];
        }
        for (long done = 0; done < bytes; done += bounce.length) {
            long piece = Math.min(bounce.length, bytes - done);
            get(pe, offset + done, bounce, 0, piece);
            LocalBuffers.read(bounce, 0, dest, at + done, piece);
        }
        spareBounce.set(bounce);
    }

    /** Takes the peer, and 1 while there is no connection. */
    private record TcpWaitReason(String what) implements WaitReason {
        @Override
        public String describe(long pe, long unconnected) {
            return what + " PE " + pe + " over TCP" + (unconnected == 0 ? "" : ", which is not connected");
        }

        @Override
        public boolean endsByItself() {
            return true;
        }
    }
}
