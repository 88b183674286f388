package org.jshmem.mailbox;

import org.jshmem.values.ValueWriter;

/** The batch that is being filled for one PE. */
final class Outbox extends ValueWriter {
    final int pe;

    /** The size at which a send has more to do: 0 until it is listed as holding messages, and then a batch's. */
    int limit;

    Outbox(int pe) {
        this.pe = pe;
    }
}
