package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.RankGroup;
import org.jshmem.collectives.messaging.ScratchSpace;

/** PE 0 combines each PE's data in turn, and sends each the result. */
final class LinearAllreduce implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        RankGroup pes = views.all();
        // PE 0 hears from all before any hears from it, but it must then keep its partial results out of dest.
        boolean small = r.tuning.segmentBytes() == 0 && pes.waiveBarrier(r.bytes);
        long result = small ? pes.work(r.bytes) : r.dest;
        TreeSteps.reduce(
                pes, TreeShape.CHAINS, pes.size(), result, r.source, r.bytes, 0, r.segment(pes, ScratchSpace.LIMIT));
        TreeSteps.broadcast(pes, TreeShape.CHAINS, pes.size(), r.dest, result, r.bytes, 0, r.bytes);
    }
}
