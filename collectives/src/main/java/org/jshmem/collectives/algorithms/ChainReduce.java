package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Crew;

/** Segments flow up several chains that end at the root. */
final class ChainReduce implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Trees.reduce(crew.all(), r, Tree.CHAINS, r.tuning.chains());
    }
}
