package org.jshmem.mailbox;

import org.jshmem.values.ValueWriter;
import org.jspecify.annotations.Nullable;

/** The batch that is being filled for one PE. */
final class Outbox extends ValueWriter {
    final int pe;

    /** The size at which a send has more to do: a full batch's, or 0 if the receiver is behind. */
    int limit;

    /** Whether it is in its mailbox's list of those that a poll must send, and the next in that list. */
    boolean isListed;

    @Nullable
    Outbox next;

    Outbox(int pe) {
        this.pe = pe;
    }
}
