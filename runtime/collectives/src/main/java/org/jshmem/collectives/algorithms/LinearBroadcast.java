package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.RankGroup;

/** The root sends to each PE in turn. */
final class LinearBroadcast implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        RankGroup pes = views.all();
        TreeSteps.broadcast(pes, r, TreeShape.CHAINS, pes.size());
    }
}
