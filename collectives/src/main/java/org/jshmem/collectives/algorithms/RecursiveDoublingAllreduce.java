package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Circle;
import org.jshmem.collectives.wire.Crew;
import org.jshmem.collectives.wire.Scratch;

/** Pairs of PEs swap and combine all they have along each dimension of a hypercube. */
final class RecursiveDoublingAllreduce implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Circle pes = crew.all();
        long step = r.segment(pes, Scratch.LIMIT);
        if (r.bytes <= step && pes.waiveBarrier(r.bytes)) {
            allreduce(pes, r.dest, r.source, r.bytes, pes.work(r.bytes));
            return;
        }
        for (long done = 0; done < r.bytes; done += step) {
            allreduce(pes, r.dest + done, r.source + done, Math.min(step, r.bytes - done), r.dest + done);
        }
    }

    /** Keeps partial results in {@code work}, which may be dest. */
    static void allreduce(Circle pes, long dest, long source, long bytes, long work) {
        if (Cube.sitsOut(pes)) {
            pes.send(pes.rank() + 1, source, bytes);
            pes.receive(pes.rank() + 1, dest, bytes);
            return;
        }
        long partial = source;
        if (Cube.standsIn(pes)) {
            pes.receiveCombined(pes.rank() - 1, work, source, bytes);
            partial = work;
        }
        int corner = Cube.corner(pes, pes.rank());
        int corners = Cube.corners(pes);
        for (int span = 1; span < corners; span *= 2) {
            int peer = Cube.rank(pes, corner ^ span);
            pes.postOperand(peer, bytes);
            pes.send(peer, partial, bytes);
            if (2 * span < corners) {
                pes.combine(work, partial, pes.awaitOperand(peer), bytes);
                partial = work;
            } else {
                pes.combineAlike(dest, partial, pes.awaitOperand(peer), bytes);
                partial = dest;
            }
        }
        pes.copy(dest, partial, bytes);
        if (Cube.standsIn(pes)) {
            pes.send(pes.rank() - 1, dest, bytes);
        }
    }
}
