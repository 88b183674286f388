package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Circle;
import org.jshmem.collectives.wire.Crew;

/** The data goes down a k-nomial tree of leaders, and each host copies from its leader. */
final class HierarchicalBroadcast implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Circle pes = crew.all();
        pes.agree();
        int leader = crew.leader(r.root);
        if (crew.host().rank() == leader) {
            int root = crew.shape().hostOf(r.root);
            long step = r.segment(pes, r.bytes);
            Trees.broadcast(
                    crew.leaders(r.root), Tree.KNOMIAL, r.tuning.radix(), r.dest, r.source, r.bytes, root, step);
        }
        SharedBroadcast.broadcast(crew.host(), r.dest, r.dest, r.bytes, leader);
    }
}
