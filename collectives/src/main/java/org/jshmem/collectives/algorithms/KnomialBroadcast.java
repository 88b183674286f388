package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Crew;

/** The number of PEs that have the data grows by the radix with each step. */
final class KnomialBroadcast implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Trees.broadcast(crew.all(), r, Tree.KNOMIAL, r.tuning.radix());
    }
}
