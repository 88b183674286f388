package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.RankGroup;

/** Each PE sends its block straight to every other. */
final class LinearAllgather implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        RankGroup pes = views.all();
        for (int i = 1; i < pes.size(); i++) {
            int from = pes.after(-i);
            pes.post(from, r.dest + r.blocks.start(from), r.blocks.bytes(from));
        }
        for (int i = 1; i < pes.size(); i++) {
            pes.send(pes.after(i), r.source, r.bytes);
        }
        pes.copy(r.dest + r.blocks.start(pes.rank()), r.source, r.bytes);
        for (int i = 1; i < pes.size(); i++) {
            pes.complete(pes.after(-i));
        }
    }
}
