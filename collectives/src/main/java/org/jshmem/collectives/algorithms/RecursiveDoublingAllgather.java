package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Circle;
import org.jshmem.collectives.wire.Crew;

/** Pairs of PEs swap all they have along each dimension of a hypercube. */
final class RecursiveDoublingAllgather implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Circle pes = crew.all();
        int rank = pes.rank();
        if (Cube.sitsOut(pes)) {
            pes.send(rank + 1, r.source, r.bytes);
        } else {
            pes.copy(r.dest + r.blocks.start(rank), r.source, r.bytes);
        }
        if (Cube.standsIn(pes)) {
            pes.receive(rank - 1, r.dest + r.blocks.start(rank - 1), r.blocks.bytes(rank - 1));
        }
        Cube.allgather(pes, r.dest, r.blocks);
    }
}
