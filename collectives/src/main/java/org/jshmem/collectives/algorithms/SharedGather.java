package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Crew;
import org.jshmem.collectives.wire.Host;

/** Each PE copies its block straight into the root's dest. */
final class SharedGather implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Host host = crew.host();
        host.expose(r.dest, r.source);
        host.copy(r.root, host.dest(r.root) + host.rank() * r.bytes, host.rank(), r.source, r.bytes);
        host.sync();
    }
}
