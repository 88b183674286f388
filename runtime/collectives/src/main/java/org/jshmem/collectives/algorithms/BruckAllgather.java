package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.RankGroup;

/** Each PE sends all it has to the PEs 1, 2, 4 and so on places before it. */
final class BruckAllgather implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        RankGroup pes = views.all();
        pes.copy(r.dest + r.blocks.start(pes.rank()), r.source, r.bytes);
        RingSteps.allgatherDoubling(pes, r.dest, r.blocks, pes.rank());
    }
}
