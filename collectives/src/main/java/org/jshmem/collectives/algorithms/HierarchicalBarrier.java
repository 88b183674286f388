package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Circle;
import org.jshmem.collectives.wire.Crew;

/** Each host reports to its leader, the leaders meet, and each releases its host. */
final class HierarchicalBarrier implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Circle host = crew.host().circle();
        if (host.rank() > 0) {
            host.signal(0);
            host.awaitSignal(0);
            return;
        }
        for (int pe = 1; pe < host.size(); pe++) {
            host.awaitSignal(pe);
        }
        crew.leaders(0).disseminate();
        for (int pe = 1; pe < host.size(); pe++) {
            host.signal(pe);
        }
    }
}
