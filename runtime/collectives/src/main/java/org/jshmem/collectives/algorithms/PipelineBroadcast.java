package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;

/** Segments flow from each PE to the next. */
final class PipelineBroadcast implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        TreeSteps.broadcast(views.all(), r, TreeShape.CHAINS, 1);
    }
}
