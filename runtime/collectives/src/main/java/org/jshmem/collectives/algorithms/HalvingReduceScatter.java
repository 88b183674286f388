package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.RankGroup;
import org.jshmem.collectives.messaging.ScratchSpace;

/** Along each dimension of a hypercube, a PE gives away half of its blocks and combines the other half. */
final class HalvingReduceScatter implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        RankGroup pes = views.all();
        int size = pes.size();
        int rank = pes.rank();
        long step = r.segment(pes, ScratchSpace.share(size));
        for (long done = 0; done < r.bytes; done += step) {
            long length = Math.min(step, r.bytes - done);
            long work = pes.work(size * length);
            boolean whole = length == r.bytes;
            for (int i = 0; !whole && i < size; i++) {
                pes.copy(work + i * length, r.source + i * r.bytes + done, length);
            }
            Hypercube.reduceScatter(pes, work, whole ? r.source : work, r.blocks.even(length));
            if (Hypercube.standsIn(pes)) {
                pes.send(rank - 1, work + (rank - 1) * length, length);
            }
            if (Hypercube.sitsOut(pes)) {
                pes.receive(rank + 1, r.dest + done, length);
            } else {
                pes.copy(r.dest + done, work + rank * length, length);
            }
        }
    }
}
