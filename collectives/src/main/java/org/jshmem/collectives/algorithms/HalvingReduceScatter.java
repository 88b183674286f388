package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Circle;
import org.jshmem.collectives.wire.Crew;
import org.jshmem.collectives.wire.Scratch;

/** Along each dimension of a hypercube, a PE gives away half of its blocks and combines the other half. */
final class HalvingReduceScatter implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Circle pes = crew.all();
        int size = pes.size();
        int rank = pes.rank();
        long step = r.segment(pes, Scratch.share(size));
        for (long done = 0; done < r.bytes; done += step) {
            long length = Math.min(step, r.bytes - done);
            long work = pes.work(size * length);
            boolean whole = length == r.bytes;
            for (int i = 0; !whole && i < size; i++) {
                pes.copy(work + i * length, r.source + i * r.bytes + done, length);
            }
            Cube.reduceScatter(pes, work, whole ? r.source : work, r.blocks.even(length));
            if (Cube.standsIn(pes)) {
                pes.send(rank - 1, work + (rank - 1) * length, length);
            }
            if (Cube.sitsOut(pes)) {
                pes.receive(rank + 1, r.dest + done, length);
            } else {
                pes.copy(r.dest + done, work + rank * length, length);
            }
        }
    }
}
