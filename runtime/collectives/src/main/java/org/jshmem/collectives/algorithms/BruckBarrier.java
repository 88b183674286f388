package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;

/** Dissemination: each PE signals the PEs 1, 2, 4 and so on places after it. */
final class BruckBarrier implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        views.all().disseminate();
    }
}
