package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;

/** Segments flow up several chains that end at the root. */
final class ChainReduce implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        TreeSteps.reduce(views.all(), r, TreeShape.CHAINS, r.tuning.chains());
    }
}
