package org.jshmem.spml;

/** A transport's I/O, as driven by whichever threads wait. Neither method waits. */
public interface TransportProgress {
    /** Sends what is held back and handles what has arrived. Returns whether anything moved. */
    boolean poll();

    /** The caller is about to sleep: the transport must now watch its peers by itself, and call {@link Waiter#wake}. */
    void handOver();
}
