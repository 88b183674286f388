package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Crew;

/** Segments flow from each PE to the next. */
final class PipelineBroadcast implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Trees.broadcast(crew.all(), r, Tree.CHAINS, 1);
    }
}
