package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;

/** The number of PEs that have the data doubles with each step. */
final class BinomialBroadcast implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        TreeSteps.broadcast(views.all(), r, TreeShape.KNOMIAL, 2);
    }
}
