package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.HostGroup;

/** Each PE copies straight from every source. */
final class SharedAllgather implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        HostGroup host = views.host();
        host.expose(r.dest, r.source);
        for (int i = 0; i < host.size(); i++) {
            int from = host.ranks().after(i);
            host.copy(host.rank(), r.dest + r.blocks.start(from), from, host.source(from), r.blocks.bytes(from));
        }
        host.sync();
    }
}
