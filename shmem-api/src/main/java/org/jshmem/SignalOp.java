package org.jshmem;

/** What a put-with-signal does to its signal once the data has arrived. */
public enum SignalOp {
    /** Replaces it ({@code SHMEM_SIGNAL_SET}). */
    SET,
    /** Adds to it ({@code SHMEM_SIGNAL_ADD}). */
    ADD
}
