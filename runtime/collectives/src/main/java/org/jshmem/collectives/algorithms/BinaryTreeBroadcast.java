package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;

/** Segments flow down a binary tree. */
final class BinaryTreeBroadcast implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        TreeSteps.broadcast(views.all(), r, TreeShape.KARY, 2);
    }
}
