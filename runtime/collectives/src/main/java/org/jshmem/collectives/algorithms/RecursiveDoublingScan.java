package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.RankGroup;
import org.jshmem.collectives.messaging.ScratchSpace;

/** Each PE sends what it has reduced so far to the PEs 1, 2, 4 and so on places after it. */
final class RecursiveDoublingScan implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        RankGroup pes = views.all();
        long step = r.segment(pes, ScratchSpace.LIMIT);
        for (long done = 0; done < r.bytes; done += step) {
            scan(pes, r.dest + done, r.source + done, Math.min(step, r.bytes - done), r.exclusive);
        }
    }

    private static void scan(RankGroup pes, long dest, long source, long bytes, boolean exclusive) {
        int rank = pes.rank();
        long through = source;
        for (int distance = 1; distance < pes.size(); distance *= 2) {
            if (rank >= distance) {
                pes.postOperand(rank - distance, bytes);
            }
            if (rank + distance < pes.size()) {
                pes.send(rank + distance, through, bytes);
            }
            if (rank >= distance) {
                long earlier = pes.awaitOperand(rank - distance);
                long into = exclusive ? pes.work(bytes) : dest;
                pes.combine(into, earlier, through, bytes);
                through = into;
                if (exclusive && distance == 1) {
                    pes.copy(dest, earlier, bytes);
                } else if (exclusive) {
                    pes.combine(dest, earlier, dest, bytes);
                }
            }
        }
        if (rank == 0 && exclusive) {
            pes.fillIdentity(dest, bytes);
        } else if (rank == 0) {
            pes.copy(dest, source, bytes);
        }
    }
}
