package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Crew;

/** Segments flow from each PE to the one before, and grow by its data on the way. */
final class PipelineReduce implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Trees.reduce(crew.all(), r, Tree.CHAINS, 1);
    }
}
