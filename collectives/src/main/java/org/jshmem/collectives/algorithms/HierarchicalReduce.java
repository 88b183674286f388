package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Circle;
import org.jshmem.collectives.wire.Crew;
import org.jshmem.collectives.wire.Scratch;

/** Each host reduces to its leader, and the leaders up a k-nomial tree. */
final class HierarchicalReduce implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Circle pes = crew.all();
        pes.agree();
        int leader = crew.leader(r.root);
        boolean leads = crew.host().rank() == leader;
        long step = r.segment(pes, Scratch.LIMIT);
        for (long done = 0; done < r.bytes; done += step) {
            long length = Math.min(step, r.bytes - done);
            long partial = leads && pes.rank() != r.root ? pes.work(length) : r.dest + done;
            Slices.reduce(crew.host(), partial, r.source + done, length, leader, leader + 1);
            if (leads) {
                int root = crew.shape().hostOf(r.root);
                Trees.reduce(
                        crew.leaders(r.root), Tree.KNOMIAL, r.tuning.radix(), partial, partial, length, root, step);
            }
        }
    }
}
