package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Circle;
import org.jshmem.collectives.wire.Crew;

/** The root sends each PE its block. */
final class LinearScatter implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Circle pes = crew.all();
        if (pes.rank() != r.root) {
            pes.receive(r.root, r.dest, r.bytes);
            return;
        }
        for (int i = 1; i < pes.size(); i++) {
            pes.send(pes.after(i), r.source + pes.after(i) * r.bytes, r.bytes);
        }
        pes.copy(r.dest, r.source + r.root * r.bytes, r.bytes);
    }
}
