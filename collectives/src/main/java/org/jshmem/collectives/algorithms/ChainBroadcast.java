package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Crew;

/** Segments flow down several chains that start at the root. */
final class ChainBroadcast implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Trees.broadcast(crew.all(), r, Tree.CHAINS, r.tuning.chains());
    }
}
