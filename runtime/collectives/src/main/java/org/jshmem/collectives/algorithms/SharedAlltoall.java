package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.HostGroup;

/** Each PE copies its block straight from every source. */
final class SharedAlltoall implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        HostGroup host = views.host();
        host.expose(r.dest, r.source);
        for (int i = 0; i < host.size(); i++) {
            int from = host.ranks().after(i);
            host.copy(host.rank(), r.dest + from * r.bytes, from, host.source(from) + host.rank() * r.bytes, r.bytes);
        }
        host.sync();
    }
}
