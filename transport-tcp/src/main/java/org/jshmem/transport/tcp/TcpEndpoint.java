package org.jshmem.transport.tcp;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicReference;
import org.jshmem.spml.AtomicOp;
import org.jshmem.spml.Endpoint;
import org.jshmem.spml.Locals;
import org.jshmem.spml.WaitReason;
import org.jshmem.spml.Waiting;
import org.jspecify.annotations.Nullable;

/** Turns operations into frames on a lane's links, and does the waiting that links will not. */
final class TcpEndpoint implements Endpoint {
    private static final int BOUNCE_BYTES = 1 << 20;

    /** Never started: a segment that it may not access is confined to one thread. */
    private static final Thread OTHER_THREAD = Thread.ofPlatform()
            .inheritInheritableThreadLocals(false)
            .name("jshmem-other")
            .unstarted(() -> {});

    private final Lane lane;
    private final Waiting waiting;
    private final Runnable onClose;
    private final AtomicReference<byte @Nullable []> spareBounce = new AtomicReference<>();

    /** False for the library's own traffic, which must not cost the default context's next quiet a round trip. */
    private final boolean tracked;

    private final WaitReason forRoom = new Reason("room to send to");
    private final WaitReason forReply = new Reason("a reply from");

    TcpEndpoint(Lane lane, Waiting waiting, boolean tracked, Runnable onClose) {
        this.lane = lane;
        this.waiting = waiting;
        this.tracked = tracked;
        this.onClose = onClose;
    }

    @Override
    public void store(int pe, long offset, int width, long bits) {
        post(lane.link(pe), Frame.head(Frame.STORE, offset, width, AtomicOp.FETCH), bits);
    }

    @Override
    public long load(int pe, long offset, int width) {
        return roundTrip(lane.link(pe), Frame.head(Frame.LOAD, offset, width, AtomicOp.FETCH), 0, 0);
    }

    @Override
    public void put(int pe, long offset, Object local, long at, long bytes) {
        long state = Waiting.START;
        for (long done = 0; done < bytes; ) {
            Link link = lane.link(pe);
            long piece = link.tryPut(offset + done, local, at + done, bytes - done, tracked);
            noteQueued();
            done += piece;
            state = piece > 0 ? Waiting.START : waiting.idle(state, forRoom, pe, 0);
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
            Link link = lane.link(pe);
            await(link, request(link, Frame.head(Frame.GET, offset), bytes, 0, local, at, bytes, false));
        }
    }

    @Override
    public void getNbi(int pe, long offset, Object local, long at, long bytes) {
        if (isConfined(local)) {
            get(pe, offset, local, at, bytes);
        } else if (bytes > 0) {
            request(lane.link(pe), Frame.head(Frame.GET, offset), bytes, 0, local, at, bytes, false);
        }
    }

    @Override
    public void update(int pe, long offset, int width, AtomicOp op, long operand) {
        post(lane.link(pe), Frame.head(Frame.UPDATE, offset, width, op), operand);
    }

    @Override
    public long fetch(int pe, long offset, int width, AtomicOp op, long operand, long expected) {
        return roundTrip(lane.link(pe), Frame.head(Frame.FETCH, offset, width, op), operand, expected);
    }

    @Override
    public void fetchNbi(
            int pe, long offset, int width, AtomicOp op, long operand, long expected, Object local, long at) {
        request(lane.link(pe), Frame.head(Frame.FETCH, offset, width, op), operand, expected, local, at, -width, false);
    }

    @Override
    public void flush(int pe) {
        Link link = lane.existing(pe);
        if (link != null) {
            link.flush();
        }
    }

    @Override
    public void quiet(int pe) {
        Link link = lane.existing(pe);
        if (link != null) {
            askForProof(link);
            await(link, link.requests.issued());
        }
    }

    @Override
    public void quiet() {
        if (!tracked || !lane.isQuiet()) {
            quietLinks();
        }
    }

    @Override
    public void close() {
        onClose.run();
    }

    private void post(Link link, long head, long value) {
        for (long state = Waiting.START; !link.tryPost(head, value, tracked); ) {
            state = waiting.idle(state, forRoom, link.peer, 0);
        }
        noteQueued();
    }

    private void noteQueued() {
        if (tracked) {
            lane.noteQueued();
        }
    }

    private long request(
            Link link,
            long head,
            long value,
            long expected,
            @Nullable Object local,
            long at,
            long size,
            boolean claim) {
        for (long state = Waiting.START; ; state = waiting.idle(state, forRoom, link.peer, 0)) {
            long ticket = link.tryRequest(head, value, expected, local, at, size, claim);
            if (ticket != Link.NO_TICKET) {
                noteQueued();
                return ticket;
            }
        }
    }

    private long roundTrip(Link link, long head, long value, long expected) {
        long ticket = request(link, head, value, expected, null, 0, 0, true);
        try {
            await(link, ticket);
            return link.requests.value(ticket);
        } finally {
            link.requests.release(ticket);
        }
    }

    private void quietLinks() {
        lane.beginQuiet();
        Link[] used = lane.used();
        // Ask all before waiting for any, so that the round trips overlap.
        for (Link link : used) {
            askForProof(link);
        }
        for (Link link : used) {
            await(link, link.requests.issued());
        }
        lane.endQuiet();
    }

    private void askForProof(Link link) {
        if (!tracked || link.isDirty()) {
            request(link, Frame.head(Frame.FLUSH, 0), 0, 0, null, 0, 0, false);
        }
    }

    private void await(Link link, long ticket) {
        for (long state = Waiting.START; !link.requests.isComplete(ticket); ) {
            state = waiting.idle(state, forReply, link.peer, link.isConnected() ? 0 : 1);
        }
        link.requests.throwIfMishap();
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
            Locals.read(bounce, 0, dest, at + done, piece);
        }
        spareBounce.set(bounce);
    }

    /** Takes the peer, and 1 while there is no connection. */
    private record Reason(String what) implements WaitReason {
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
