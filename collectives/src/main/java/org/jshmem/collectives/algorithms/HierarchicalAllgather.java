package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.HostGroup;
import org.jshmem.collectives.messaging.HostLayout;
import org.jshmem.collectives.messaging.RankGroup;

/** Each host's blocks go to its leader, round the ring of leaders, and from each leader to its host. */
final class HierarchicalAllgather implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        RankGroup pes = views.all();
        pes.agree();
        HostGroup host = views.host();
        host.expose(r.dest, r.source);
        host.copy(0, host.dest(0) + r.blocks.start(pes.rank()), host.rank(), r.source, r.bytes);
        host.sync();
        if (host.rank() == 0) {
            RankGroup leaders = views.leaders(0);
            for (int step = 0; step < leaders.size() - 1; step++) {
                pass(leaders, views.hostLayout(), r, leaders.after(-step), leaders.after(-step - 1));
            }
        }
        SharedBroadcast.broadcast(host, r.dest, r.dest, r.blocks.start(pes.size()), 0);
    }

    /** Passes on one host's blocks while taking in another's, with a message per run of neighbouring ranks. */
    private static void pass(RankGroup leaders, HostLayout hostLayout, AlgorithmArguments r, int hostOut, int hostIn) {
        int out = skip(hostLayout, 0, hostOut, false);
        int in = skip(hostLayout, 0, hostIn, false);
        while (out < hostLayout.size() || in < hostLayout.size()) {
            int outEnd = skip(hostLayout, out, hostOut, true);
            int inEnd = skip(hostLayout, in, hostIn, true);
            leaders.post(leaders.after(-1), r.dest + r.blocks.start(in), r.blocks.bytes(in, inEnd));
            leaders.send(leaders.after(1), r.dest + r.blocks.start(out), r.blocks.bytes(out, outEnd));
            leaders.complete(leaders.after(-1));
            out = skip(hostLayout, outEnd, hostOut, false);
            in = skip(hostLayout, inEnd, hostIn, false);
        }
    }

    /** The first rank after a run of those that are, or are not, on a host. */
    private static int skip(HostLayout hostLayout, int from, int host, boolean onHost) {
        int rank = from;
        while (rank < hostLayout.size() && (hostLayout.hostOf(rank) == host) == onHost) {
            rank++;
        }
        return rank;
    }
}
