package org.jshmem.mailbox;

import java.util.List;
import org.jshmem.collectives.CallScope;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.mca.errors.Fault;
import org.jshmem.spml.WaitReason;
import org.jshmem.spml.Waiter;
import org.jspecify.annotations.Nullable;

/**
 * One PE's end of a mailbox. The API's subclass adds the message type: it encodes each message between {@link
 * #beginSend} and {@link #endSend}.
 *
 * <p>No call here runs the handler directly. It notes its thread with {@link #beginHandling}, and then polls or waits.
 * Every wait of the PE calls {@link #serve}, which runs the handler only for that thread. That is how a drain handles
 * messages while it waits in an ordinary collective.
 */
public abstract class LocalMailbox implements WaitReason {
    final MailboxParts parts;
    final BatchChannel channel;
    final Outboxes outboxes;
    final Inbox inbox;

    /** This PE's bytes sent plus bytes handled, as they were in the last wave of a drain that was completed. */
    long trafficAtLastWave;

    private final Mailboxes mailboxes;
    private final Waiter waiter;
    private final MailboxDrain ownDrain;

    /** That of the thread that last used the mailbox. It changes only under the lock on {@code outboxes}. */
    private ThreadLease lease = new ThreadLease();

    private volatile @Nullable String closedBecause;

    /** The thread whose waits run the handler, or 0. A thread only compares it with its own id, so it may be stale. */
    private long handlingThreadId;

    private @Nullable MailboxDrain currentDrain;
    private boolean hasHandler;

    @SuppressWarnings("this-escape")
    protected LocalMailbox(MailboxParts parts) {
        this.parts = parts;
        this.mailboxes = parts.mailboxes();
        this.waiter = mailboxes.waiter;
        this.channel = parts.channel();
        this.outboxes = new Outboxes(channel, parts.group().size());
        this.inbox = new Inbox(channel, _ -> {
            throw noHandler();
        });
        this.lease.outboxes = outboxes.byReceiver;
        this.ownDrain = new MailboxDrain(CollectiveCall.DRAIN, List.of(this));
    }

    /** Collective: drains mailboxes of one team together. */
    public static void drainAll(List<LocalMailbox> mailboxes) {
        mailboxes.forEach(LocalMailbox::checkReady);
        if (!mailboxes.isEmpty()) {
            MailboxDrain.ofAll(mailboxes).run();
        }
    }

    public final int poll() {
        checkReady();
        waiter.checkNotInHandler("call poll()");
        beginHandling(null);
        try {
            inbox.handledMessages = 0;
            outboxes.sendAll();
            waiter.poll();
            // This sends the handler's answers.
            outboxes.sendAll();
            channel.moveInBackground();
            inbox.throwFailure();
            return inbox.handledMessages;
        } finally {
            endHandling();
        }
    }

    public final void drain() {
        checkReady();
        ownDrain.run();
    }

    public final void free() {
        new MailboxDrain(CollectiveCall.FREE_MAILBOX, List.of(this)).run();
    }

    @Override
    public final String toString() {
        return parts.subject().name();
    }

    @Override
    public final String describe(long receiver, long unused) {
        return "room in " + this + ", which PE " + parts.group().worldPes()[(int) receiver] + " is not reading";
    }

    @Override
    public final void check(long receiver, long unused) {
        outboxes.checkForStall((int) receiver);
    }

    protected final void setDispatcher(MessageDispatcher dispatcher) {
        checkOpen();
        beginCall();
        try {
            if (inbox.isInMidRound) {
                throw new IllegalStateException("the handler of " + this + " has run since the last drain, so chance"
                        + " would decide which messages a new one gets. Call drain() before onMessage.");
            }
            inbox.dispatcher = mailboxes.handlerTimer.apply(parts, dispatcher);
            hasHandler = true;
        } finally {
            lease.endCall();
        }
    }

    /** This thread's lease, which gives it no right until a call has begun. */
    @SuppressWarnings("ReferenceEquality")
    protected final ThreadLease ownLease() {
        ThreadLease last = lease;
        return last.thread == Thread.currentThread() ? last : new ThreadLease();
    }

    /** Where the next message for a PE goes. Unless this throws, {@link #endSend} or {@link #cancelSend} must follow. */
    protected final Outbox beginSend(ThreadLease own, int pe) {
        own.isSending = true;
        @Nullable Outbox[] table = own.outboxes;
        Outbox out = Integer.compareUnsigned(pe, table.length) < 0 ? table[pe] : null;
        return out == null ? beginSendLocked(own, pe) : out;
    }

    protected final void endSend(ThreadLease own, Outbox out) {
        if (out.size() < out.limit || outboxes.addToUnsent(out)) {
            own.endSend();
        } else {
            endSendAtLimit(own, out);
        }
    }

    /** Drops a message that could not be encoded, and that began at {@code start}. */
    protected static void cancelSend(ThreadLease own, Outbox out, int start) {
        out.truncate(start);
        own.endSend();
    }

    /** Makes this thread's waits run the handler, until {@link #endHandling}. The drain is null in a send or poll. */
    final void beginHandling(@Nullable MailboxDrain drain) {
        checkOpen();
        beginCall();
        handlingThreadId = Thread.currentThread().threadId();
        currentDrain = drain;
    }

    final void endHandling() {
        handlingThreadId = 0;
        currentDrain = null;
        lease.endCall();
    }

    /** Called by every wait and test of this PE, on any thread. Returns whether anything moved. */
    final boolean serve(long threadId) {
        try {
            MailboxDrain drain = currentDrain;
            if (handlingThreadId != threadId
                    || mailboxes.isInHandler()
                    || (drain == null ? inbox.hasFailure() : drain.hasFailure())) {
                return channel.moveWithoutHandling();
            }
            boolean moved = inbox.handleArrivals(threadId);
            if (moved && drain != null) {
                drain.afterHandling();
            }
            return moved;
        } catch (Fault fault) {
            throw waiter.translate(fault);
        }
    }

    /** This PE's share of the bytes that are under way. Only the sum over the team has a meaning. */
    final long unhandledBytes() {
        return outboxes.encodedBytes() - inbox.handledBytes;
    }

    /** Gives the memory back, once all PEs have stopped the channel. */
    final void release(String reason) {
        close(reason);
        mailboxes.remove(this);
        channel.release();
    }

    final void close(String reason) {
        closedBecause = reason;
        outboxes.close();
        channel.abandon(reason);
    }

    private Outbox beginSendLocked(ThreadLease own, int pe) {
        takeLease(own);
        try {
            checkReady();
            channel.checkPe(pe);
            waiter.journaledThreads().checkMay("send");
            return outboxes.open(pe, !waiter.journaledThreads().any());
        } catch (RuntimeException | Error e) {
            own.endSend();
            throw e;
        }
    }

    private void beginCall() {
        ThreadLease own = ownLease();
        own.isSending = true;
        if (own.outboxes.length == 0) {
            takeLease(own);
        }
        own.turnSendIntoCall();
    }

    private void takeLease(ThreadLease own) {
        synchronized (outboxes) {
            if (!own.equals(lease)) {
                lease.revoke(this);
                lease = own;
            }
            own.countLockedCall(outboxes.byReceiver);
        }
    }

    private void endSendAtLimit(ThreadLease own, Outbox out) {
        own.turnSendIntoCall();
        try {
            checkOpen();
            if (outboxes.sendOrGrow(out) && !mailboxes.isInHandler()) {
                handleUntilRoom(out);
            }
        } finally {
            lease.endCall();
        }
    }

    private void handleUntilRoom(Outbox out) {
        beginHandling(null);
        try {
            waiter.poll();
            if (!inbox.hasFailure() && outboxes.mustWait(out)) {
                try (CallScope _ = mailboxes.timeWaitForRoom()) {
                    for (long state = Waiter.START; !inbox.hasFailure() && outboxes.mustWait(out); ) {
                        state = waiter.idle(state, this, out.receiver, 0);
                    }
                }
            }
            outboxes.setLimit(out);
        } finally {
            endHandling();
            // A handler may also have set the interrupt flag. Its exception then replaces the one from the wait.
            inbox.throwFailure();
        }
    }

    private void checkReady() {
        checkOpen();
        if (!hasHandler) {
            throw noHandler();
        }
    }

    private IllegalStateException noHandler() {
        return new IllegalStateException(this + " has no handler: call onMessage first, on every PE");
    }

    private void checkOpen() {
        String reason = closedBecause;
        if (reason != null) {
            mailboxes.checkPeOpen();
            throw new IllegalStateException(reason);
        }
    }
}
