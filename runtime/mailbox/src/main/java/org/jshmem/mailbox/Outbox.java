package org.jshmem.mailbox;

import org.jshmem.values.ValueWriter;
import org.jspecify.annotations.Nullable;

/** The batch that is being filled for one PE. */
public final class Outbox extends ValueWriter {
    final int receiver;

    /**
     * The size at which a send has more to do, because the array must grow or the batch is full. It is 0 while the outbox
     * is not on the list of unsent ones, or the receiver is behind. So a send needs only this one test.
     */
    int limit;

    /** Whether it is on the list of those that a poll must send. */
    boolean isUnsent;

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
