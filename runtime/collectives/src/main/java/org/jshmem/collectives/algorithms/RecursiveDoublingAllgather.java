package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.RankGroup;

/** Pairs of PEs swap all they have along each dimension of a hypercube. */
final class RecursiveDoublingAllgather implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        RankGroup pes = views.all();
        int rank = pes.rank();
        if (Hypercube.sitsOut(pes)) {
            pes.send(rank + 1, r.source, r.bytes);
        } else {
            pes.copy(r.dest + r.blocks.start(rank), r.source, r.bytes);
        }
        if (Hypercube.standsIn(pes)) {
            pes.receive(rank - 1, r.dest + r.blocks.start(rank - 1), r.blocks.bytes(rank - 1));
        }
        Hypercube.allgather(pes, r.dest, r.blocks);
    }
}
