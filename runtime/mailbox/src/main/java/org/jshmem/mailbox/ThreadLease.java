package org.jshmem.mailbox;

import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * One thread's right to use a mailbox. It may pass to another thread between any two calls, but not during one.
 *
 * <p>An atomic instruction would cost as much as the rest of a send, so this is a biased lock. The holder only marks its
 * lease as in use, and then reads {@link #outboxes}. A newcomer first empties that, and then reads the marks. One of the
 * two must see the other's write, which takes a fence in each. The newcomer supplies both, by making the JVM stop the
 * holder for a moment. That is slow, so a new holder has no bias, and locks on each call, until it has made many.
 */
public final class ThreadLease {
    private static final int CALLS_BEFORE_BIAS = 10_000;
    private static final Outbox[] NO_OUTBOXES = {};

    final Thread thread = Thread.currentThread();

    /** The mailbox's outboxes while the lease is biased. Otherwise it is empty, which sends each call to the lock. */
    volatile @Nullable Outbox[] outboxes = NO_OUTBOXES;

    /** Marks the encoding of a message, for which two constant stores are cheaper than a count. */
    boolean isSending;

    /** Marks all other use. A handler's send can make it more than one. */
    private int openCalls;

    private int lockedCalls;

    ThreadLease() {}

    void endSend() {
        VarHandle.releaseFence();
        isSending = false;
    }

    void turnSendIntoCall() {
        openCalls++;
        endSend();
    }

    void endCall() {
        VarHandle.releaseFence();
        openCalls--;
    }

    /** Called under the mailbox's lock, for each call without bias. */
    void countLockedCall(@Nullable Outbox[] all) {
        if (++lockedCalls == CALLS_BEFORE_BIAS) {
            outboxes = all;
        }
    }

    /** Called by a newcomer under the mailbox's lock. It throws if this lease's thread is in the mailbox. */
    void revoke(LocalMailbox mailbox) {
        lockedCalls = 0;
        if (outboxes.length > 0) {
            outboxes = NO_OUTBOXES;
            // To read a thread's stack, the JVM stops it at a point where all its earlier writes are visible.
            var _ = thread.getStackTrace();
        }
        boolean wasSending = isSending;
        VarHandle.acquireFence();
        if (wasSending || openCalls > 0) {
            throw new IllegalStateException(Thread.currentThread() + " called " + mailbox + " while " + thread
                    + " was in it. One thread at a time may use a mailbox: send from one thread, synchronize on the"
                    + " mailbox, or give each thread a mailbox of its own.");
        }
        VarHandle.acquireFence();
    }
}
