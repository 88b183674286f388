package org.jshmem.mailbox;

import org.jshmem.Mailbox;
import org.jshmem.values.ValueReader;

/** Decodes messages, and calls a handler with each. */
interface MessageDispatcher {
    /** Returns how many it handled. If it throws, the reader is past the message at fault. */
    int dispatch(ValueReader in, Mailbox.Handler<?> handler, int from);
}
