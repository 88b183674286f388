package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Circle;
import org.jshmem.collectives.wire.Crew;
import org.jshmem.collectives.wire.Host;
import org.jshmem.collectives.wire.Shape;

/** Each host's blocks go to its leader, round the ring of leaders, and from each leader to its host. */
final class HierarchicalAllgather implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Circle pes = crew.all();
        pes.agree();
        Host host = crew.host();
        host.expose(r.dest, r.source);
        host.copy(0, host.dest(0) + r.blocks.start(pes.rank()), host.rank(), r.source, r.bytes);
        host.sync();
        if (host.rank() == 0) {
            Circle leaders = crew.leaders(0);
            for (int step = 0; step < leaders.size() - 1; step++) {
                pass(leaders, crew.shape(), r, leaders.after(-step), leaders.after(-step - 1));
            }
        }
        SharedBroadcast.broadcast(host, r.dest, r.dest, r.blocks.start(pes.size()), 0);
    }

    /** Passes on one host's blocks while taking in another's, with a message per run of neighbouring ranks. */
    private static void pass(Circle leaders, Shape shape, Request r, int hostOut, int hostIn) {
        int out = skip(shape, 0, hostOut, false);
        int in = skip(shape, 0, hostIn, false);
        while (out < shape.size() || in < shape.size()) {
            int outEnd = skip(shape, out, hostOut, true);
            int inEnd = skip(shape, in, hostIn, true);
            leaders.post(leaders.after(-1), r.dest + r.blocks.start(in), r.blocks.bytes(in, inEnd));
            leaders.send(leaders.after(1), r.dest + r.blocks.start(out), r.blocks.bytes(out, outEnd));
            leaders.complete(leaders.after(-1));
            out = skip(shape, outEnd, hostOut, false);
            in = skip(shape, inEnd, hostIn, false);
        }
    }

    /** The first rank after a run of those that are, or are not, on a host. */
    private static int skip(Shape shape, int from, int host, boolean onHost) {
        int rank = from;
        while (rank < shape.size() && (shape.hostOf(rank) == host) == onHost) {
            rank++;
        }
        return rank;
    }
}
