package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.RankGroup;

/** The root combines each PE's data in turn. */
final class LinearReduce implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        RankGroup pes = views.all();
        TreeSteps.reduce(pes, r, TreeShape.CHAINS, pes.size());
    }
}
