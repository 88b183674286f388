package org.jshmem.mailbox;

import org.jshmem.values.ValueWriter;
import org.jspecify.annotations.Nullable;

/** The batch that is being filled for one PE. */
public final class Outbox extends ValueWriter {
    final int receiver;

    /** The size at which a send has more to do: the array must grow, the batch is full, or at 0 the receiver is behind. */
    int limit;

    /** The next outbox in the list of those that a poll must send. */
    @Nullable
    Outbox nextUnsent;

    long sentBytes;

    /** How many of the sent bytes the receiver had taken when this PE last found it behind, and since when. */
    long takenBytes = -1;

    long takenAtNanos;

    /** Whether a send has waited in vain for the receiver to take more. */
    boolean isReceiverStalled;

    Outbox(int receiver) {
        this.receiver = receiver;
    }
}
