package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.RankGroup;

/** The data goes down a k-nomial tree of leaders, and each host copies from its leader. */
final class HierarchicalBroadcast implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        RankGroup pes = views.all();
        pes.confirmSameCall();
        int leader = views.leader(r.root);
        if (views.host().rank() == leader) {
            int root = views.hostLayout().hostOf(r.root);
            long step = r.segment(pes, r.bytes);
            TreeSteps.broadcast(
                    views.leaders(r.root), TreeShape.KNOMIAL, r.tuning.radix(), r.dest, r.source, r.bytes, root, step);
        }
        SharedBroadcast.broadcast(views.host(), r.dest, r.dest, r.bytes, leader);
    }
}
