package org.jshmem.mailbox;

/** Decodes messages, and calls the program's handler with each. */
public interface MessageDispatcher {
    /** Returns how many it handled. It advances the batch's position, even past a message for which it throws. */
    int dispatch(MessageBatch batch);
}
