package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;

/** Segments flow down several chains that start at the root. */
final class ChainBroadcast implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        TreeSteps.broadcast(views.all(), r, TreeShape.CHAINS, r.tuning.chains());
    }
}
