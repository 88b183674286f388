package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Crew;

/** The number of PEs that have the data doubles with each step. */
final class BinomialBroadcast implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Trees.broadcast(crew.all(), r, Tree.KNOMIAL, 2);
    }
}
