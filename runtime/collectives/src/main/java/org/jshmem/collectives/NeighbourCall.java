package org.jshmem.collectives;

import java.lang.foreign.MemorySegment;

/**
 * A call that all members make, but in which each waits only for its neighbours. Two neighbours send each other one
 * message, which may be empty. A PE must be a neighbour of each of its neighbours, and never of itself.
 */
public interface NeighbourCall {
    /** What a profile calls it. */
    String name();

    /** What must be the same on all members. */
    long identity();

    /** Completes "PE 3 calls". It is asked for only when something goes wrong. */
    String describe();

    /** The least rank of a neighbour that is not below {@code from}, or -1. */
    int nextNeighbour(int from);

    long bytesTo(int neighbour);

    long bytesFrom(int neighbour);

    /** Writes the message for a neighbour. */
    void pack(int neighbour, MemorySegment message, long offset);

    /** Reads a neighbour's message. It is called only once all messages have arrived. */
    void unpack(int neighbour, MemorySegment message, long offset);
}
