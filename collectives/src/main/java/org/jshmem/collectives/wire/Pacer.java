package org.jshmem.collectives.wire;

import org.jshmem.spml.Waiting;

/** Passes the time in a collective's waits, and throws when one is in vain. */
public interface Pacer {
    /** Stands for the peer in a wait for all members. */
    int EVERYONE = -1;

    /** As {@link Waiting#idle}, given the rank that the wait is for. */
    long idle(long state, int peer);
}
