package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.HostGroup;
import org.jshmem.collectives.messaging.RankGroup;

/** Each host reduces to its leader, the leaders reduce among themselves, and each host copies from its leader. */
final class HierarchicalAllreduce implements Algorithm {
    /** From here on the leaders use a ring, which sends fewer bytes in more steps. */
    private static final long RING_BYTES = 256 << 10;

    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        RankGroup pes = views.all();
        HostGroup host = views.host();
        if (pes.waiveBarrier(r.bytes)) {
            // The messages stand in for the barrier, so nothing may touch another PE's buffers or a partial result
            // reach dest.
            long partial = pes.work(r.bytes);
            TreeSteps.reduce(host.ranks(), TreeShape.CHAINS, host.size(), partial, r.source, r.bytes, 0, r.bytes);
            if (host.rank() == 0) {
                RecursiveDoublingAllreduce.allreduce(views.leaders(0), r.dest, partial, r.bytes, partial);
            }
            TreeSteps.broadcast(host.ranks(), TreeShape.CHAINS, host.size(), r.dest, r.dest, r.bytes, 0, r.bytes);
            return;
        }
        pes.confirmSameCall();
        HostSlices.reduce(host, r.dest, r.source, r.bytes, 0, 1);
        if (host.rank() == 0 && r.bytes < RING_BYTES) {
            RecursiveDoublingAllreduce.allreduce(views.leaders(0), r.dest, r.dest, r.bytes, r.dest);
        } else if (host.rank() == 0) {
            RingAllreduce.allreduce(views.leaders(0), r, r.dest);
        }
        SharedBroadcast.broadcast(host, r.dest, r.dest, r.bytes, 0);
    }
}
