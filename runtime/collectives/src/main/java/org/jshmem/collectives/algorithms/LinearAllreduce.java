package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;

/** PE 0 combines each PE's data in turn, and sends each the result. */
final class LinearAllreduce implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        NonoverlappingAllreduce.allreduce(
                views.all(), r, TreeShape.CHAINS, views.all().size());
    }
}
