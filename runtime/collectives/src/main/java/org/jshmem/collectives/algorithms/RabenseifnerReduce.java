package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.RankGroup;
import org.jshmem.collectives.messaging.ScratchSpace;

/** Recursive halving leaves each PE with a piece of the result, which the root then gathers. */
final class RabenseifnerReduce implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        RankGroup pes = views.all();
        long step = r.segment(pes, ScratchSpace.LIMIT);
        for (long done = 0; done < r.bytes; done += step) {
            long length = Math.min(step, r.bytes - done);
            BufferBlocks blocks = r.blocks.split(length, pes);
            long buffer = pes.rank() == r.root ? r.dest + done : pes.work(length);
            Hypercube.reduceScatter(pes, buffer, r.source + done, blocks);
            if (!Hypercube.sitsOut(pes)) {
                gather(pes, buffer, blocks, r.root);
            } else if (pes.rank() == r.root) {
                pes.receive(r.root + 1, buffer, length);
            }
        }
    }

    private static void gather(RankGroup pes, long buffer, BufferBlocks blocks, int root) {
        int corner = Hypercube.corner(pes, pes.rank());
        int goal = Hypercube.corner(pes, root);
        for (int span = 1; span < Hypercube.corners(pes); span *= 2) {
            int other = corner ^ span;
            int peer = Hypercube.rank(pes, other);
            if (((corner ^ goal) & span) != 0) {
                pes.send(
                        peer,
                        buffer + Hypercube.start(pes, blocks, corner, span),
                        Hypercube.bytes(pes, blocks, corner, span));
                return;
            }
            pes.receive(
                    peer,
                    buffer + Hypercube.start(pes, blocks, other, span),
                    Hypercube.bytes(pes, blocks, other, span));
        }
        if (pes.rank() != root) {
            pes.send(root, buffer, blocks.start(pes.size()));
        }
    }
}
