package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Circle;
import org.jshmem.collectives.wire.Crew;

/** Each block goes round the ring. */
final class RingAllgather implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Circle pes = crew.all();
        pes.copy(r.dest + r.blocks.start(pes.rank()), r.source, r.bytes);
        Ring.allgather(pes, r.dest, r.blocks);
    }
}
