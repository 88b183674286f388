package org.jshmem.collectives.messaging;

import org.jshmem.spml.Waiter;

/** Passes the time in a collective's waits, and throws when one is in vain. */
public interface PeerWait {
    /** Stands for the peer in a wait for all members on this host. */
    int WHOLE_HOST = -1;

    /** As {@link Waiter#idle}, given the rank that the wait is for. */
    long idle(long state, int peer);
}
