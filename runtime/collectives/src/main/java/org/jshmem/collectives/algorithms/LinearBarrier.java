package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.RankGroup;

/** Every PE reports to PE 0, which then releases them all. */
final class LinearBarrier implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        RankGroup pes = views.all();
        if (pes.rank() > 0) {
            pes.signal(0);
            pes.awaitSignal(0);
            return;
        }
        for (int pe = 1; pe < pes.size(); pe++) {
            pes.awaitSignal(pe);
        }
        for (int pe = 1; pe < pes.size(); pe++) {
            pes.signal(pe);
        }
    }
}
