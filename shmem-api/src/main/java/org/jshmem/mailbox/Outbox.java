package org.jshmem.mailbox;

import org.jshmem.values.ValueWriter;
import org.jspecify.annotations.Nullable;

/** The batch that is being filled for one PE. */
final class Outbox extends ValueWriter {
    final int pe;

    /** The size at which a send has more to do: the array must grow, the batch is full, or at 0 the receiver is behind. */
    int limit;

    /** The next of those that a poll must send. */
    @Nullable
    Outbox next;

    Outbox(int pe) {
        this.pe = pe;
    }
}
