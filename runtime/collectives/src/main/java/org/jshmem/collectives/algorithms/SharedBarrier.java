package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;

/** Dissemination through shared memory, or a central counter when PEs outnumber CPUs. */
final class SharedBarrier implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        views.host().sync();
    }
}
