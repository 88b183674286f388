package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.RankGroup;

/** Pairs of PEs swap signals along each dimension of a hypercube. */
final class RecursiveDoublingBarrier implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        RankGroup pes = views.all();
        if (Hypercube.sitsOut(pes)) {
            pes.signal(pes.rank() + 1);
            pes.awaitSignal(pes.rank() + 1);
            return;
        }
        if (Hypercube.standsIn(pes)) {
            pes.awaitSignal(pes.rank() - 1);
        }
        int corner = Hypercube.corner(pes, pes.rank());
        for (int span = 1; span < Hypercube.corners(pes); span *= 2) {
            int peer = Hypercube.rank(pes, corner ^ span);
            pes.signal(peer);
            pes.awaitSignal(peer);
        }
        if (Hypercube.standsIn(pes)) {
            pes.signal(pes.rank() - 1);
        }
    }
}
