package org.jshmem.mailbox;

import java.util.ArrayDeque;
import org.jshmem.mca.errors.Throwables;
import org.jspecify.annotations.Nullable;

/** The receiving side of a mailbox: it runs the handler on the batches that have arrived. */
final class Inbox {
    MessageDispatcher dispatcher;

    long handledBytes;

    /** Counts from the start of the latest poll. */
    int handledMessages;

    /** Whether the handler has run since a drain last ended, or the handler last threw. */
    boolean isInMidRound;

    /** The thread that is in the handler, or 0. A thread only compares it with its own id, so it may be stale. */
    long handlerThreadId;

    private final BatchChannel channel;
    private final ArrayDeque<MessageBatch> ready = new ArrayDeque<>();
    private final ArrayDeque<MessageBatch> spent = new ArrayDeque<>();

    /** What the handler threw. It is kept here until the program's call has left its wait, and can throw it. */
    private @Nullable Throwable failure;

    Inbox(BatchChannel channel, MessageDispatcher dispatcher) {
        this.channel = channel;
        this.dispatcher = dispatcher;
    }

    /** Handles what has arrived by now, but not what arrives meanwhile, so that it ends. Returns whether anything moved. */
    boolean handleArrivals(long threadId) {
        boolean moved = channel.moveAndCollect(spent, ready);
        if (ready.isEmpty()) {
            return moved;
        }
        handlerThreadId = threadId;
        isInMidRound = true;
        try {
            for (MessageBatch batch = ready.peek(); batch != null; batch = ready.peek()) {
                handle(batch);
            }
        } catch (Throwable e) {
            failure = e;
            isInMidRound = false;
        } finally {
            handlerThreadId = 0;
        }
        return true;
    }

    boolean hasFailure() {
        return failure != null;
    }

    void throwFailure() {
        Throwable thrown = failure;
        if (thrown != null) {
            failure = null;
            throw Throwables.rethrow(thrown);
        }
    }

    private void handle(MessageBatch batch) {
        int start = batch.position;
        try {
            handledMessages += dispatcher.dispatch(batch);
        } finally {
            handledBytes += batch.position - start;
        }
        ready.remove();
        if (batch.bytes.length == channel.batchBytes()) {
            spent.add(batch);
        }
    }
}
