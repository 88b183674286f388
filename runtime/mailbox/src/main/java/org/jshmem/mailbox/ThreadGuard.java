package org.jshmem.mailbox;

import java.lang.invoke.VarHandle;

/**
 * Refuses a thread that enters a mailbox while another is inside. The mailbox may change threads between any two calls.
 *
 * <p>An atomic instruction would cost as much as the rest of a send, so this is a biased lock. The thread that has the
 * {@link ThreadLease} only marks it as in use, and then checks that it is still biased. Another thread first ends the
 * bias, and then reads the mark. One of the two must see the other's write, which takes a fence in each. The newcomer
 * supplies both, by making the JVM stop the holder for a moment. That is slow, so a new holder locks on each call until
 * it has made many.
 */
final class ThreadGuard {
    private static final int CALLS_BEFORE_BIAS = 10_000;

    /** One thread's right to the mailbox. Only that thread writes the two marks. */
    private static final class ThreadLease {
        final Thread thread = Thread.currentThread();
        volatile boolean isBiased;
        int lockedCalls;

        /** Marks the encoding of a message, for which two constant stores are cheaper than a count. */
        boolean isSending;

        /** Marks all else. A handler's send makes it more than one. */
        int openCalls;
    }

    private final String mailboxName;
    private ThreadLease lease = new ThreadLease();

    ThreadGuard(String mailboxName) {
        this.mailboxName = mailboxName;
        lease.isBiased = true;
    }

    @SuppressWarnings("ReferenceEquality")
    void beginSend() {
        ThreadLease own = lease;
        if (own.thread == Thread.currentThread()) {
            own.isSending = true;
            if (own.isBiased) {
                return;
            }
        }
        beginSendLocked();
    }

    void endSend() {
        VarHandle.releaseFence();
        lease.isSending = false;
    }

    /** Begins a call that may run handlers, or turns a send into one. {@link #endCall} follows either way. */
    void beginCall() {
        beginSend();
        lease.openCalls++;
        endSend();
    }

    void endCall() {
        VarHandle.releaseFence();
        lease.openCalls--;
    }

    private synchronized void beginSendLocked() {
        if (!lease.thread.equals(Thread.currentThread())) {
            revoke(lease);
            lease = new ThreadLease();
        }
        lease.isSending = true;
        if (++lease.lockedCalls == CALLS_BEFORE_BIAS) {
            lease.isBiased = true;
        }
    }

    private void revoke(ThreadLease other) {
        other.lockedCalls = 0;
        if (other.isBiased) {
            other.isBiased = false;
            // To read a thread's stack, the JVM stops it at a point where all its earlier writes are visible.
            var _ = other.thread.getStackTrace();
        }
        boolean isSending = other.isSending;
        VarHandle.acquireFence();
        if (isSending || other.openCalls > 0) {
            throw new IllegalStateException(Thread.currentThread() + " called " + mailboxName + " while " + other.thread
                    + " was in it. One thread at a time may use a mailbox: send from one thread, synchronize on the"
                    + " mailbox, or give each thread a mailbox of its own.");
        }
        VarHandle.acquireFence();
    }
}
