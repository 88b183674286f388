package org.jshmem.runtime;

import org.jshmem.mailbox.MailboxParts;
import org.jshmem.mailbox.MessageBatch;
import org.jshmem.mailbox.MessageDispatcher;
import org.jshmem.monitoring.CallObserver;
import org.jshmem.monitoring.TimedCall;

/** Times a monitored mailbox's handler and counts its messages, once for each batch, so that a send costs no more. */
final class TimedDispatcher implements MessageDispatcher {
    private final CallObserver observer;
    private final MessageDispatcher handler;
    private final String name;
    private final int[] worldPes;

    TimedDispatcher(CallObserver observer, MailboxParts parts, MessageDispatcher handler) {
        this.observer = observer;
        this.handler = handler;
        this.name = "the handler of " + parts.subject().name();
        this.worldPes = parts.group().worldPes();
    }

    @Override
    public int dispatch(MessageBatch batch) {
        int start = batch.position;
        try (TimedCall timed = observer.handler(name)) {
            int messages = handler.dispatch(batch);
            timed.handled(worldPes[batch.sender], messages, batch.position - start);
            return messages;
        }
    }
}
