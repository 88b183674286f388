package org.jshmem.collectives.algorithms;

/**
 * What Open MPI lets a rule say beside the algorithm. 0 means none, or the default.
 *
 * @param fanout the number of chains, or a tree's radix
 */
public record AlgorithmTuning(int fanout, long segmentBytes, int maxRequests) {
    public static final AlgorithmTuning NONE = new AlgorithmTuning(0, 0, 0);
    public static final int DEFAULT_FANOUT = 4;

    int chains() {
        return fanout == 0 ? DEFAULT_FANOUT : fanout;
    }

    int radix() {
        return Math.max(2, chains());
    }
}
