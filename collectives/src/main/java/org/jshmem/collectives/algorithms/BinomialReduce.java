package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Crew;

/** The number of PEs that hold partial results halves with each step. */
final class BinomialReduce implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Trees.reduce(crew.all(), r, Tree.KNOMIAL, 2);
    }
}
