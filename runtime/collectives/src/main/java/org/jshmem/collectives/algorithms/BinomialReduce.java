package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;

/** The number of PEs that hold partial results halves with each step. */
final class BinomialReduce implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        TreeSteps.reduce(views.all(), r, TreeShape.KNOMIAL, 2);
    }
}
