package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.RankGroup;
import org.jshmem.collectives.messaging.ScratchSpace;

/** Each block goes round the ring, gathering every PE's data, and stops at its PE. */
final class RingReduceScatter implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        RankGroup pes = views.all();
        long step = r.segment(pes, ScratchSpace.LIMIT);
        for (long done = 0; done < r.bytes; done += step) {
            long length = Math.min(step, r.bytes - done);
            long partial = r.source + pes.after(-1) * r.bytes + done;
            for (int hop = 1; hop < pes.size(); hop++) {
                long into = hop == pes.size() - 1 ? r.dest + done : pes.work(length);
                RingSteps.passAndCombine(
                        pes,
                        partial,
                        length,
                        pes.landing(length),
                        into,
                        r.source + pes.after(-hop - 1) * r.bytes + done,
                        length);
                partial = into;
            }
            pes.copy(r.dest + done, partial, length);
        }
    }
}
