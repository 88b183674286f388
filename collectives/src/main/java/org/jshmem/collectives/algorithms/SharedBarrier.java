package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Crew;

/** Dissemination through shared memory, or a central counter when PEs outnumber CPUs. */
final class SharedBarrier implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        crew.host().sync();
    }
}
