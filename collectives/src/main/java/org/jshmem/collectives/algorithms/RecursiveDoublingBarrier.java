package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Circle;
import org.jshmem.collectives.wire.Crew;

/** Pairs of PEs swap signals along each dimension of a hypercube. */
final class RecursiveDoublingBarrier implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Circle pes = crew.all();
        if (Cube.sitsOut(pes)) {
            pes.signal(pes.rank() + 1);
            pes.awaitSignal(pes.rank() + 1);
            return;
        }
        if (Cube.standsIn(pes)) {
            pes.awaitSignal(pes.rank() - 1);
        }
        int corner = Cube.corner(pes, pes.rank());
        for (int span = 1; span < Cube.corners(pes); span *= 2) {
            int peer = Cube.rank(pes, corner ^ span);
            pes.signal(peer);
            pes.awaitSignal(peer);
        }
        if (Cube.standsIn(pes)) {
            pes.signal(pes.rank() - 1);
        }
    }
}
