package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;

/** In step i each PE sends to the PE i places after it, and receives from the one i places before. */
final class PairwiseAlltoall implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        LinearAlltoall.exchange(views.all(), r, 1);
    }
}
