package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Circle;
import org.jshmem.collectives.wire.Crew;

/** Signals go up a binomial tree, and down again. */
final class TreeBarrier implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Circle pes = crew.all();
        int node = pes.rank();
        int children = Tree.KNOMIAL.children(node, pes.size(), 2);
        for (int i = 0; i < children; i++) {
            pes.awaitSignal(Tree.KNOMIAL.child(node, i, 2));
        }
        if (node > 0) {
            pes.signal(Tree.KNOMIAL.parent(node, 2));
            pes.awaitSignal(Tree.KNOMIAL.parent(node, 2));
        }
        for (int i = children - 1; i >= 0; i--) {
            pes.signal(Tree.KNOMIAL.child(node, i, 2));
        }
    }
}
