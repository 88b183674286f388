package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.RankGroup;
import org.jshmem.collectives.messaging.ScratchSpace;

/** Each PE gets the reduction of all before it from its neighbour, adds its own data, and passes that on. */
final class LinearScan implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        RankGroup pes = views.all();
        int rank = pes.rank();
        boolean last = rank == pes.size() - 1;
        long step = r.segment(pes, ScratchSpace.LIMIT);
        for (long done = 0; done < r.bytes; done += step) {
            long length = Math.min(step, r.bytes - done);
            long dest = r.dest + done;
            long through = r.source + done;
            long before = through;
            if (rank > 0) {
                pes.postOperand(rank - 1, length);
                before = pes.awaitOperand(rank - 1);
                through = r.exclusive ? pes.work(length) : dest;
                pes.combine(through, before, r.source + done, length);
            }
            if (!last) {
                pes.send(rank + 1, through, length);
            }
            if (r.exclusive && rank == 0) {
                pes.fillIdentity(dest, length);
            } else {
                pes.copy(dest, r.exclusive ? before : through, length);
            }
        }
    }
}
