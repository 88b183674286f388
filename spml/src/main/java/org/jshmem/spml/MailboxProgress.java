package org.jshmem.spml;

/** A PE's mailboxes, as its waits and its collectives see them. */
public interface MailboxProgress {
    /**
     * Called by every wait that depends on another PE's program, which may itself be waiting for room in a mailbox.
     * Returns whether anything moved.
     */
    boolean serve();

    /** Called when data has arrived and no thread sleeps in a wait, since it may be meant for another PE of this host. */
    void wakeRelays();

    /** Whether the current thread is in a handler. */
    boolean isInHandler();
}
