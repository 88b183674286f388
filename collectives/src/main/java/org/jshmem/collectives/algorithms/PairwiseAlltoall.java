package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Crew;

/** In step i each PE sends to the PE i places after it, and receives from the one i places before. */
final class PairwiseAlltoall implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        LinearAlltoall.exchange(crew.all(), r, 1);
    }
}
