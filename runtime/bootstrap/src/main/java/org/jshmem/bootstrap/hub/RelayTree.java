package org.jshmem.bootstrap.hub;

/**
 * The tree along which the values of an exchange travel from the hub to the PEs, so that no process sends more than 15
 * copies for each hexadecimal digit of the job's size. A rank's parent is that rank with its last non-zero digit cleared,
 * and the hub stands in for PE 0. A subtree is thus a run of ranks, which mostly share a host.
 */
final class RelayTree {
    private static final int DIGIT_BITS = 4;
    private static final int RADIX = 1 << DIGIT_BITS;

    private RelayTree() {}

    /** Whether any PE has a parent other than the hub. */
    static boolean hasRelays(int size) {
        return children(RADIX, size) > 0;
    }

    /** A PE's parent, or 0 for the hub. */
    static int parent(int rank) {
        return rank == 0 ? 0 : rank - rank % (RADIX * span(rank));
    }

    static int children(int rank, int size) {
        int count = 0;
        for (int step = 1; rank > 0 && step < span(rank); step *= RADIX) {
            count += Math.clamp((size - 1 - rank) / step, 0, RADIX - 1);
        }
        return count;
    }

    /** How many ranks a PE's subtree has room for. */
    private static int span(int rank) {
        return 1 << (Integer.numberOfTrailingZeros(rank) / DIGIT_BITS * DIGIT_BITS);
    }
}
