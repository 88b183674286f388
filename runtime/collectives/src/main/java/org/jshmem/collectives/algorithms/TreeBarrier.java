package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.RankGroup;

/** Signals go up a binomial tree, and down again. */
final class TreeBarrier implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        RankGroup pes = views.all();
        int node = pes.rank();
        int children = TreeShape.KNOMIAL.children(node, pes.size(), 2);
        for (int i = 0; i < children; i++) {
            pes.awaitSignal(TreeShape.KNOMIAL.child(node, i, 2));
        }
        if (node > 0) {
            pes.signal(TreeShape.KNOMIAL.parent(node, 2));
            pes.awaitSignal(TreeShape.KNOMIAL.parent(node, 2));
        }
        for (int i = children - 1; i >= 0; i--) {
            pes.signal(TreeShape.KNOMIAL.child(node, i, 2));
        }
    }
}
