package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.RankGroup;
import org.jshmem.collectives.messaging.ScratchSpace;

/** Each host reduces to its leader, and the leaders up a k-nomial tree. */
final class HierarchicalReduce implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        RankGroup pes = views.all();
        pes.confirmSameCall();
        int leader = views.leader(r.root);
        boolean leads = views.host().rank() == leader;
        long step = r.segment(pes, ScratchSpace.LIMIT);
        for (long done = 0; done < r.bytes; done += step) {
            long length = Math.min(step, r.bytes - done);
            long partial = leads && pes.rank() != r.root ? pes.work(length) : r.dest + done;
            HostSlices.reduce(views.host(), partial, r.source + done, length, leader, leader + 1);
            if (leads) {
                int root = views.hostLayout().hostOf(r.root);
                TreeSteps.reduce(
                        views.leaders(r.root),
                        TreeShape.KNOMIAL,
                        r.tuning.radix(),
                        partial,
                        partial,
                        length,
                        root,
                        step);
            }
        }
    }
}
