package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.RankGroup;

/** Each PE sends its block straight to the root. */
final class LinearGather implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        RankGroup pes = views.all();
        if (pes.rank() != r.root) {
            pes.send(r.root, r.source, r.bytes);
            return;
        }
        for (int i = 1; i < pes.size(); i++) {
            pes.post(pes.after(i), r.dest + pes.after(i) * r.bytes, r.bytes);
        }
        pes.copy(r.dest + r.root * r.bytes, r.source, r.bytes);
        for (int i = 1; i < pes.size(); i++) {
            pes.complete(pes.after(i));
        }
    }
}
