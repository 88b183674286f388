package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.RankGroup;

/** Each block goes round the ring. */
final class RingAllgather implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        RankGroup pes = views.all();
        pes.copy(r.dest + r.blocks.start(pes.rank()), r.source, r.bytes);
        RingSteps.allgather(pes, r.dest, r.blocks);
    }
}
