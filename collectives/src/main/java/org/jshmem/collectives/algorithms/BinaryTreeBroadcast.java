package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Crew;

/** Segments flow down a binary tree. */
final class BinaryTreeBroadcast implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Trees.broadcast(crew.all(), r, Tree.KARY, 2);
    }
}
