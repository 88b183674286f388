package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.RankGroup;

/** The root sends each PE its block. */
final class LinearScatter implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        RankGroup pes = views.all();
        if (pes.rank() != r.root) {
            pes.receive(r.root, r.dest, r.bytes);
            return;
        }
        for (int i = 1; i < pes.size(); i++) {
            pes.send(pes.after(i), r.source + pes.after(i) * r.bytes, r.bytes);
        }
        pes.copy(r.dest, r.source + r.root * r.bytes, r.bytes);
    }
}
