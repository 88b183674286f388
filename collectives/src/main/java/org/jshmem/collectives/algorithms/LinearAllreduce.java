package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Circle;
import org.jshmem.collectives.wire.Crew;
import org.jshmem.collectives.wire.Scratch;

/** PE 0 combines each PE's data in turn, and sends each the result. */
final class LinearAllreduce implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Circle pes = crew.all();
        // PE 0 hears from all before any hears from it, but it must then keep its partial results out of dest.
        boolean small = r.tuning.segmentBytes() == 0 && pes.waiveBarrier(r.bytes);
        long result = small ? pes.work(r.bytes) : r.dest;
        Trees.reduce(pes, Tree.CHAINS, pes.size(), result, r.source, r.bytes, 0, r.segment(pes, Scratch.LIMIT));
        Trees.broadcast(pes, Tree.CHAINS, pes.size(), r.dest, result, r.bytes, 0, r.bytes);
    }
}
