package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;

/** Each PE reduces a slice of all sources straight into the root's dest. */
final class SharedReduce implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        HostSlices.reduce(views.host(), r.dest, r.source, r.bytes, r.root, r.root + 1);
    }
}
