package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.RankGroup;
import org.jshmem.collectives.messaging.ScratchSpace;

/** A reduction up a binomial tree, and then a broadcast down it: the fewest messages and connections in all. */
final class NonoverlappingAllreduce implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        allreduce(views.all(), r, TreeShape.KNOMIAL, 2);
    }

    static void allreduce(RankGroup pes, AlgorithmArguments r, TreeShape tree, int degree) {
        // PE 0 hears from all before any hears from it, but it must then keep its partial results out of dest.
        boolean small = r.tuning.segmentBytes() == 0 && pes.waiveBarrier(r.bytes);
        long result = small ? pes.work(r.bytes) : r.dest;
        TreeSteps.reduce(pes, tree, degree, result, r.source, r.bytes, 0, r.segment(pes, ScratchSpace.LIMIT));
        TreeSteps.broadcast(pes, tree, degree, r.dest, result, r.bytes, 0, r.bytes);
    }
}
