package org.jshmem.monitoring.profile;

/**
 * Which PE of which run wrote a file.
 *
 * @param job the same on all PEs of one run, and on no other's
 * @param startMicros when monitoring began, in microseconds since 1970 by the PE's clock
 */
public record FileOrigin(long job, int rank, int size, long startMicros) {
    /** The most PEs that a file may claim. */
    static final int MAX_PES = 1 << 16;

    public FileOrigin {
        if (size < 1 || size > MAX_PES || rank < 0 || rank >= size) {
            throw new IllegalArgumentException("there is no PE " + rank + " of " + size);
        }
    }
}
