package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Circle;
import org.jshmem.collectives.wire.Crew;

/** The root sends to each PE in turn. */
final class LinearBroadcast implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Circle pes = crew.all();
        Trees.broadcast(pes, r, Tree.CHAINS, pes.size());
    }
}
