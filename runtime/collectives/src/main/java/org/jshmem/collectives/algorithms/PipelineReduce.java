package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;

/** Segments flow from each PE to the one before, and grow by its data on the way. */
final class PipelineReduce implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        TreeSteps.reduce(views.all(), r, TreeShape.CHAINS, 1);
    }
}
