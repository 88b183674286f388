package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Circle;
import org.jshmem.collectives.wire.Crew;

/** Each PE sends all it has to the PEs 1, 2, 4 and so on places before it. */
final class BruckAllgather implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Circle pes = crew.all();
        pes.copy(r.dest + r.blocks.start(pes.rank()), r.source, r.bytes);
        Ring.allgatherDoubling(pes, r.dest, r.blocks, pes.rank());
    }
}
