package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.HostGroup;

/** Each PE copies its block straight into the root's dest. */
final class SharedGather implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        HostGroup host = views.host();
        host.expose(r.dest, r.source);
        host.copy(r.root, host.dest(r.root) + host.rank() * r.bytes, host.rank(), r.source, r.bytes);
        host.sync();
    }
}
