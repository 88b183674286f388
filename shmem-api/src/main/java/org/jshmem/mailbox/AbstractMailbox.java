package org.jshmem.mailbox;

import java.util.ArrayDeque;
import java.util.Arrays;
import org.jshmem.Mailbox;
import org.jshmem.ShmemException;
import org.jshmem.collectives.CallScope;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.collectives.CollectiveGroup;
import org.jshmem.collectives.ReduceOperator;
import org.jshmem.collectives.SubjectCall;
import org.jshmem.mca.errors.Fault;
import org.jshmem.monitoring.profile.WaitKind;
import org.jshmem.runtime.Checks;
import org.jshmem.runtime.PeRuntime;
import org.jshmem.runtime.Throwables;
import org.jshmem.spml.WaitReason;
import org.jshmem.spml.Waiter;
import org.jshmem.values.ValueReader;
import org.jspecify.annotations.Nullable;

/**
 * All of a mailbox but the encoding of a message. Every wait of the PE calls {@link #serve}, which runs the handler if
 * the wait is this mailbox's own. So a drain handles messages while it waits in an ordinary collective.
 */
abstract class AbstractMailbox<M> implements Mailbox<M>, WaitReason {
    /** Short waves never wait long enough to notice an interrupt, so after these the drain looks for itself. */
    private static final int WAVES_BEFORE_INTERRUPT = 16;

    private final MailboxParts<M> parts;
    private final PeRuntime runtime;
    private final Waiter waiter;
    private final BatchChannel channel;
    private final SubjectCall drainCall;
    private final int batchBytes;
    private final int fullBytes;
    private final DrainDetector detector = new DrainDetector();
    private final ArrayDeque<MessageBatch> ready = new ArrayDeque<>();
    private final ArrayDeque<MessageBatch> spent = new ArrayDeque<>();
    private final ValueReader reader = new ValueReader(new byte[0]);
    private final @Nullable Outbox[] outboxes;

    /** By PE, the outboxes that a poll must send. They are also in the list that starts at {@code unsent}. */
    private final @Nullable Outbox[] listed;

    private @Nullable Outbox unsent;
    private @Nullable Handler<M> handler;
    private @Nullable MessageDispatcher dispatcher;
    private volatile @Nullable String closedBecause;

    /** How many drains have ended, modulo 2. */
    private int round;

    private int handledCount;

    // Other threads only compare these two with their own ids, so a stale value does no harm.
    private long callerId;
    private long handlerThreadId;

    private MailboxCall call = MailboxCall.SEND;

    /** What a handler threw, until the call that ran it has left its wait. */
    private @Nullable Throwable thrown;

    private boolean interruptedItself;

    private enum MailboxCall {
        SEND,
        POLL,
        DRAIN,
        DRAIN_WAVE
    }

    AbstractMailbox(MailboxParts<M> parts) {
        this.parts = parts;
        this.runtime = parts.pe();
        this.waiter = runtime.waiter;
        this.channel = new BatchChannel(parts.memory(), parts.routes(), runtime.environment);
        this.drainCall = new SubjectCall(parts.group(), CollectiveCall.DRAIN, parts.subject(), 0);
        this.batchBytes = parts.memory().layout().batchBytes();
        // The margin lets the last message fit too, unless it is large.
        this.fullBytes = batchBytes - batchBytes / 16;
        this.outboxes = new Outbox[parts.group().size()];
        this.listed = new Outbox[outboxes.length];
    }

    @Override
    public final void onMessage(Handler<M> next) {
        checkOpen();
        dispatcher = SpecializedClasses.dispatcher(
                parts.type(), Checks.notNull("handler", next).getClass());
        handler = next;
    }

    @Override
    public final int poll() {
        checkReady();
        waiter.checkNotInHandler("call poll()");
        handledCount = 0;
        enter(MailboxCall.POLL);
        try {
            sendAll();
            waiter.poll();
        } finally {
            callerId = 0;
        }
        channel.moveInBackground();
        rethrow();
        return handledCount;
    }

    @Override
    public final void drain() {
        checkReady();
        handleWhileCallsPend();
        try (CallScope _ = parts.group().compound(CollectiveCall.DRAIN)) {
            drain(drainCall);
        }
    }

    @Override
    public final void free() {
        checkOpen();
        handleWhileCallsPend();
        SubjectCall freeCall = new SubjectCall(parts.group(), CollectiveCall.FREE_MAILBOX, parts.subject(), 0);
        try (CallScope _ = parts.group().compound(CollectiveCall.FREE_MAILBOX)) {
            drain(freeCall);
            channel.stop();
            freeCall.reduce(ReduceOperator.SUM, 0);
            release("this mailbox has been freed");
        }
    }

    @Override
    public final String toString() {
        return parts.subject().name();
    }

    @Override
    public final String describe(long receiver, long unused) {
        return receiver < 0
                ? "the end of drain() of " + this
                : "room in " + this + ", which PE " + parts.group().worldPes()[(int) receiver] + " is not reading";
    }

    /** Where the next message for a PE goes. */
    final Outbox outbox(int pe) {
        @Nullable Outbox[] all = listed;
        Outbox out = pe >= 0 && pe < all.length ? all[pe] : null;
        return out == null ? list(pe) : out;
    }

    /** The rest of a send that has filled a batch or its array, or whose receiver was behind. */
    final void afterSend(Outbox out) {
        checkOpen();
        if (out.size() >= fullBytes) {
            send(out);
        } else if (out.limit > 0) {
            out.ensureCapacity(Math.min(2 * out.array().length, batchBytes));
            setLimit(out);
            return;
        }
        if (!runtime.mailboxes.isInHandler()) {
            makeRoom(out.pe);
            setLimit(out);
        }
    }

    /** Called by every wait and test of this PE, on any thread. Returns whether anything moved. */
    final boolean serve(long threadId) {
        try {
            if (callerId != threadId || handlerThreadId == threadId) {
                return channel.advance();
            }
            return thrown == null ? handleArrivals() : channel.advance();
        } catch (Fault fault) {
            throw waiter.translate(fault);
        }
    }

    final boolean isHandlingOn(long threadId) {
        return handlerThreadId == threadId;
    }

    final CollectiveGroup group() {
        return parts.group();
    }

    final BatchChannel channel() {
        return channel;
    }

    /** For when all PEs have stopped. */
    final void release(String reason) {
        close(reason);
        runtime.mailboxes.forget(this);
        channel.release();
    }

    final void close(String reason) {
        closedBecause = reason;
        Arrays.fill(outboxes, null);
        Arrays.fill(listed, null);
        channel.abandon(reason);
    }

    private Outbox list(int pe) {
        checkReady();
        parts.memory().port().check(pe);
        Outbox out = outboxes[pe];
        if (out == null) {
            out = new Outbox(pe);
            setLimit(out);
            outboxes[pe] = out;
        }
        listed[pe] = out;
        out.next = unsent;
        unsent = out;
        return out;
    }

    private boolean isBehind(int pe) {
        return channel.backlogBytes(pe) > batchBytes;
    }

    private void makeRoom(int pe) {
        enter(MailboxCall.SEND);
        try {
            waiter.poll();
            if (thrown == null && isBehind(pe)) {
                try (CallScope _ = runtime.observer.waiting(WaitKind.MAILBOX)) {
                    for (long state = Waiter.START; thrown == null && isBehind(pe); ) {
                        state = idle(state, pe);
                    }
                }
            }
        } finally {
            callerId = 0;
        }
        rethrow();
    }

    /** A peer may need this PE's messages or answers before it joins the team's asynchronous calls. */
    private void handleWhileCallsPend() {
        if (!parts.group().hasPendingCall()) {
            return;
        }
        enter(MailboxCall.DRAIN);
        try {
            sendAll();
            for (long state = Waiter.START; thrown == null && parts.group().hasPendingCall(); ) {
                state = idle(state, -1);
            }
        } finally {
            callerId = 0;
        }
        rethrow();
    }

    /** A handler may set the interrupt flag and throw. Its exception then comes before the interrupt's. */
    private long idle(long state, int receiver) {
        try {
            return waiter.idle(state, this, receiver, 0);
        } catch (ShmemException e) {
            if (thrown == null) {
                throw e;
            }
            return state;
        }
    }

    private void drain(SubjectCall waves) {
        enter(MailboxCall.DRAIN);
        try {
            boolean isOver = false;
            for (int wave = 0; !isOver; wave++) {
                if (wave >= WAVES_BEFORE_INTERRUPT && Thread.currentThread().isInterrupted()) {
                    throw waiter.translate(waiter.interruption(this, -1, 0));
                }
                waiter.checkJob();
                sendAll();
                runtime.mailboxes.serve();
                rethrow();
                isOver = wave(waves);
                rethrow();
            }
            round ^= 1;
        } finally {
            callerId = 0;
        }
    }

    private boolean wave(SubjectCall waves) {
        call = MailboxCall.DRAIN_WAVE;
        // A PE may leave between waves and come back, so no wave has all PEs for certain.
        parts.group().allowInterrupt();
        try {
            return detector.endWave(waves.reduce(ReduceOperator.SUM, detector.beginWave()));
        } catch (ShmemException e) {
            if (thrown == null) {
                throw e;
            }
            return false;
        } finally {
            call = MailboxCall.DRAIN;
            if (interruptedItself) {
                interruptedItself = false;
                var _ = Thread.interrupted();
            }
        }
    }

    /** Handles what has arrived by now, but not what arrives meanwhile, so that it ends. */
    private boolean handleArrivals() {
        boolean moved = channel.exchange(spent, ready, round);
        if (ready.isEmpty()) {
            return moved;
        }
        handlerThreadId = callerId;
        try {
            for (MessageBatch batch = ready.peek(); batch != null; batch = ready.peek()) {
                handle(batch);
            }
        } catch (Throwable e) {
            thrown = e;
            // An interrupt is what takes a PE out of a collective, and leaves the others able to go on.
            if (call == MailboxCall.DRAIN_WAVE && !Thread.currentThread().isInterrupted()) {
                interruptedItself = true;
                Thread.currentThread().interrupt();
            }
        } finally {
            handlerThreadId = 0;
        }
        if (call != MailboxCall.SEND) {
            sendAll();
        }
        return true;
    }

    private void handle(MessageBatch batch) {
        if (handler == null || dispatcher == null) {
            throw noHandler();
        }
        reader.wrap(batch.bytes, batch.moved, batch.size);
        try {
            handledCount += dispatcher.dispatch(reader, handler, batch.sender);
        } finally {
            batch.moved = reader.position();
        }
        detector.handled(batch.size);
        ready.remove();
        if (batch.bytes.length == batchBytes) {
            spent.add(batch);
        } else {
            reader.wrap(new byte[0], 0, 0);
        }
    }

    private void sendAll() {
        for (Outbox out = unsent; out != null; out = unsent) {
            send(out);
            listed[out.pe] = null;
            unsent = out.next;
        }
        channel.flush();
    }

    /** An array grows before it is full, so that the JIT leaves growing out of the code that encodes. */
    private void setLimit(Outbox out) {
        int capacity = out.array().length;
        out.limit = isBehind(out.pe) ? 0 : capacity < batchBytes ? capacity / 2 : fullBytes;
    }

    private void send(Outbox out) {
        int length = out.size();
        if (length > 0) {
            channel.send(out.pe, out.array(), length, round);
            detector.sent(length);
            out.clear(length > batchBytes ? 0 : 2 * batchBytes);
            setLimit(out);
        }
    }

    private void enter(MailboxCall entered) {
        call = entered;
        callerId = Thread.currentThread().threadId();
    }

    private void rethrow() {
        Throwable failure = thrown;
        if (failure != null) {
            thrown = null;
            throw Throwables.rethrow(failure);
        }
    }

    private void checkReady() {
        checkOpen();
        if (handler == null) {
            throw noHandler();
        }
    }

    private void checkOpen() {
        String reason = closedBecause;
        if (reason != null) {
            runtime.checkOpen();
            throw new IllegalStateException(reason);
        }
    }

    private IllegalStateException noHandler() {
        return new IllegalStateException(this + " has no handler: call onMessage first, on every PE");
    }
}
