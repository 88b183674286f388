package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.RankGroup;

/** Each host reports to its leader, the leaders meet, and each releases its host. */
final class HierarchicalBarrier implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        RankGroup host = views.host().ranks();
        if (host.rank() > 0) {
            host.signal(0);
            host.awaitSignal(0);
            return;
        }
        for (int pe = 1; pe < host.size(); pe++) {
            host.awaitSignal(pe);
        }
        views.leaders(0).disseminate();
        for (int pe = 1; pe < host.size(); pe++) {
            host.signal(pe);
        }
    }
}
