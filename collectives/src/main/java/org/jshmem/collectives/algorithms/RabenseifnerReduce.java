package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Circle;
import org.jshmem.collectives.wire.Crew;
import org.jshmem.collectives.wire.Scratch;

/** Recursive halving leaves each PE with a piece of the result, which the root then gathers. */
final class RabenseifnerReduce implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Circle pes = crew.all();
        long step = r.segment(pes, Scratch.LIMIT);
        for (long done = 0; done < r.bytes; done += step) {
            long length = Math.min(step, r.bytes - done);
            Blocks blocks = r.blocks.split(length, pes);
            long buffer = pes.rank() == r.root ? r.dest + done : pes.work(length);
            Cube.reduceScatter(pes, buffer, r.source + done, blocks);
            if (!Cube.sitsOut(pes)) {
                gather(pes, buffer, blocks, r.root);
            } else if (pes.rank() == r.root) {
                pes.receive(r.root + 1, buffer, length);
            }
        }
    }

    private static void gather(Circle pes, long buffer, Blocks blocks, int root) {
        int corner = Cube.corner(pes, pes.rank());
        int goal = Cube.corner(pes, root);
        for (int span = 1; span < Cube.corners(pes); span *= 2) {
            int other = corner ^ span;
            int peer = Cube.rank(pes, other);
            if (((corner ^ goal) & span) != 0) {
                pes.send(peer, buffer + Cube.start(pes, blocks, corner, span), Cube.bytes(pes, blocks, corner, span));
                return;
            }
            pes.receive(peer, buffer + Cube.start(pes, blocks, other, span), Cube.bytes(pes, blocks, other, span));
        }
        if (pes.rank() != root) {
            pes.send(root, buffer, blocks.start(pes.size()));
        }
    }
}
