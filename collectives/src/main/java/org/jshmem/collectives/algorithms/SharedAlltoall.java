package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Crew;
import org.jshmem.collectives.wire.Host;

/** Each PE copies its block straight from every source. */
final class SharedAlltoall implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Host host = crew.host();
        host.expose(r.dest, r.source);
        for (int i = 0; i < host.size(); i++) {
            int from = host.circle().after(i);
            host.copy(host.rank(), r.dest + from * r.bytes, from, host.source(from) + host.rank() * r.bytes, r.bytes);
        }
        host.sync();
    }
}
