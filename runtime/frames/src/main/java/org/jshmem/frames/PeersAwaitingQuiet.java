package org.jshmem.frames;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * The peers on which one kind of traffic may have operations that a quiet must complete, so that a quiet never visits
 * an idle connection. A peer's bit changes only under its connection's send lock.
 */
final class PeersAwaitingQuiet {
    /** Tells this set from the other that may share its connections. */
    final int mask;

    private final AtomicLongArray words;
    private final AtomicInteger count = new AtomicInteger();

    PeersAwaitingQuiet(int mask, int peers) {
        this.mask = mask;
        this.words = new AtomicLongArray(Math.ceilDiv(peers, Long.SIZE));
    }

    void add(int peer) {
        count.incrementAndGet();
        words.getAndAdd(peer / Long.SIZE, 1L << peer);
    }

    void remove(int peer) {
        words.getAndAdd(peer / Long.SIZE, -(1L << peer));
        count.decrementAndGet();
    }

    boolean isEmpty() {
        return count.get() == 0;
    }

    /** The first peer from this one on, or -1. */
    int next(int from) {
        for (int index = from / Long.SIZE; index < words.length(); index++) {
            long bits = words.get(index) & (index == from / Long.SIZE ? -1L << from : -1L);
            if (bits != 0) {
                return index * Long.SIZE + Long.numberOfTrailingZeros(bits);
            }
        }
        return -1;
    }
}
