package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.HostGroup;

/** Each PE copies its block straight from the root's source. */
final class SharedScatter implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        HostGroup host = views.host();
        host.expose(r.dest, r.source);
        host.copy(host.rank(), r.dest, r.root, host.source(r.root) + host.rank() * r.bytes, r.bytes);
        host.sync();
    }
}
