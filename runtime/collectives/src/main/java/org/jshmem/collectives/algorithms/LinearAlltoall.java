package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.RankGroup;

/** Each PE opens all its receives, or as many as the rule allows, and then sends each block to its PE. */
final class LinearAlltoall implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        RankGroup pes = views.all();
        exchange(pes, r, r.tuning.maxRequests() == 0 ? pes.size() : Math.min(pes.size(), r.tuning.maxRequests()));
    }

    /** Deals with so many peers at a time. */
    static void exchange(RankGroup pes, AlgorithmArguments r, int window) {
        for (int first = 1; first < pes.size(); first += window) {
            int end = Math.min(pes.size(), first + window);
            for (int i = first; i < end; i++) {
                pes.post(pes.after(-i), r.dest + pes.after(-i) * r.bytes, r.bytes);
            }
            for (int i = first; i < end; i++) {
                pes.send(pes.after(i), r.source + pes.after(i) * r.bytes, r.bytes);
            }
            for (int i = first; i < end; i++) {
                pes.complete(pes.after(-i));
            }
        }
        pes.copy(r.dest + pes.rank() * r.bytes, r.source + pes.rank() * r.bytes, r.bytes);
    }
}
