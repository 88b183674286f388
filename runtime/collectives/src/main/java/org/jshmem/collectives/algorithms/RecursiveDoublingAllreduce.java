package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.RankGroup;
import org.jshmem.collectives.messaging.ScratchSpace;

/** Pairs of PEs swap and combine all they have along each dimension of a hypercube. */
final class RecursiveDoublingAllreduce implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        RankGroup pes = views.all();
        long step = r.segment(pes, ScratchSpace.LIMIT);
        if (r.bytes <= step && pes.waiveBarrier(r.bytes)) {
            allreduce(pes, r.dest, r.source, r.bytes, pes.work(r.bytes));
            return;
        }
        for (long done = 0; done < r.bytes; done += step) {
            allreduce(pes, r.dest + done, r.source + done, Math.min(step, r.bytes - done), r.dest + done);
        }
    }

    /** Keeps partial results in {@code work}, which may be dest. */
    static void allreduce(RankGroup pes, long dest, long source, long bytes, long work) {
        if (Hypercube.sitsOut(pes)) {
            pes.send(pes.rank() + 1, source, bytes);
            pes.receive(pes.rank() + 1, dest, bytes);
            return;
        }
        long partial = source;
        if (Hypercube.standsIn(pes)) {
            pes.receiveCombined(pes.rank() - 1, work, source, bytes);
            partial = work;
        }
        int corner = Hypercube.corner(pes, pes.rank());
        int corners = Hypercube.corners(pes);
        for (int span = 1; span < corners; span *= 2) {
            int peer = Hypercube.rank(pes, corner ^ span);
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
        if (Hypercube.standsIn(pes)) {
            pes.send(pes.rank() - 1, dest, bytes);
        }
    }
}
