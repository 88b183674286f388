package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Crew;
import org.jshmem.collectives.wire.Host;

/** Each PE copies its block straight from the root's source. */
final class SharedScatter implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Host host = crew.host();
        host.expose(r.dest, r.source);
        host.copy(host.rank(), r.dest, r.root, host.source(r.root) + host.rank() * r.bytes, r.bytes);
        host.sync();
    }
}
