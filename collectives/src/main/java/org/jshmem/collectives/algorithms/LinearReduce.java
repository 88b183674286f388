package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Circle;
import org.jshmem.collectives.wire.Crew;

/** The root combines each PE's data in turn. */
final class LinearReduce implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Circle pes = crew.all();
        Trees.reduce(pes, r, Tree.CHAINS, pes.size());
    }
}
