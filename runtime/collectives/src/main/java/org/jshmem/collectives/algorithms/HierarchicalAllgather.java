package org.jshmem.collectives.algorithms;

import java.util.Arrays;
import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.HostGroup;
import org.jshmem.collectives.messaging.HostLayout;
import org.jshmem.collectives.messaging.RankGroup;
import org.jshmem.collectives.messaging.ScratchSpace;

/** Each host's blocks go to its leader, to all other leaders, and from each leader to its host. */
final class HierarchicalAllgather implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        RankGroup pes = views.all();
        pes.confirmSameCall();
        HostGroup host = views.host();
        host.expose(r.dest, r.source);
        host.copy(0, host.dest(0) + r.blocks.start(pes.rank()), host.rank(), r.source, r.bytes);
        host.sync();
        if (host.rank() == 0 && r.blocks.start(pes.size()) <= ScratchSpace.LIMIT) {
            allgatherPacked(views.leaders(0), views.hostLayout(), r);
        } else if (host.rank() == 0) {
            RankGroup leaders = views.leaders(0);
            for (int step = 0; step < leaders.size() - 1; step++) {
                passHostBlocks(leaders, views.hostLayout(), r, leaders.after(-step), leaders.after(-step - 1));
            }
        }
        SharedBroadcast.broadcast(host, r.dest, r.dest, r.blocks.start(pes.size()), 0);
    }

    /** Takes a logarithmic number of steps, where the ring takes one for each host, but copies the blocks twice. */
    private static void allgatherPacked(RankGroup leaders, HostLayout hostLayout, AlgorithmArguments r) {
        long[] starts = r.hostBlocks.list(leaders.size());
        Arrays.fill(starts, 0);
        for (int rank = 0; rank < hostLayout.size(); rank++) {
            starts[hostLayout.hostOf(rank) + 1] += r.blocks.bytes(rank);
        }
        for (int host = 0; host < leaders.size(); host++) {
            starts[host + 1] += starts[host];
        }
        long packed = leaders.work(starts[leaders.size()]);
        long next = packed + starts[leaders.rank()];
        for (int rank = 0; rank < hostLayout.size(); rank++) {
            if (hostLayout.hostOf(rank) == leaders.rank()) {
                leaders.copy(next, r.dest + r.blocks.start(rank), r.blocks.bytes(rank));
                next += r.blocks.bytes(rank);
            }
        }
        RingSteps.allgatherDoubling(leaders, packed, r.hostBlocks, leaders.rank());
        for (int rank = 0; rank < hostLayout.size(); rank++) {
            int host = hostLayout.hostOf(rank);
            leaders.copy(r.dest + r.blocks.start(rank), packed + starts[host], r.blocks.bytes(rank));
            starts[host] += r.blocks.bytes(rank);
        }
    }

    /** Passes on one host's blocks while taking in another's, with a message per run of neighbouring ranks. */
    private static void passHostBlocks(
            RankGroup leaders, HostLayout hostLayout, AlgorithmArguments r, int hostOut, int hostIn) {
        int out = endOfRun(hostLayout, 0, hostOut, false);
        int in = endOfRun(hostLayout, 0, hostIn, false);
        while (out < hostLayout.size() || in < hostLayout.size()) {
            int outEnd = endOfRun(hostLayout, out, hostOut, true);
            int inEnd = endOfRun(hostLayout, in, hostIn, true);
            leaders.post(leaders.after(-1), r.dest + r.blocks.start(in), r.blocks.bytes(in, inEnd));
            leaders.send(leaders.after(1), r.dest + r.blocks.start(out), r.blocks.bytes(out, outEnd));
            leaders.complete(leaders.after(-1));
            out = endOfRun(hostLayout, outEnd, hostOut, false);
            in = endOfRun(hostLayout, inEnd, hostIn, false);
        }
    }

    /** The first rank after a run of those that are, or are not, on a host. */
    private static int endOfRun(HostLayout hostLayout, int from, int host, boolean onHost) {
        int rank = from;
        while (rank < hostLayout.size() && (hostLayout.hostOf(rank) == host) == onHost) {
            rank++;
        }
        return rank;
    }
}
