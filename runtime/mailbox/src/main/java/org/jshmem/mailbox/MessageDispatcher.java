package org.jshmem.mailbox;

import org.jshmem.values.ValueReader;

/** Decodes messages, and calls the program's handler with each. */
public interface MessageDispatcher {
    /** Returns how many it handled. If it throws, the reader is past the message at fault. */
    int dispatch(ValueReader in, int from);
}
