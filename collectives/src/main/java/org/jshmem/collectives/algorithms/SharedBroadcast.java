package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Crew;
import org.jshmem.collectives.wire.Host;

/** Each PE copies straight from the root's source. */
final class SharedBroadcast implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        broadcast(crew.host(), r.dest, r.source, r.bytes, r.root);
    }

    static void broadcast(Host host, long dest, long source, long bytes, int root) {
        host.expose(dest, source);
        host.copy(host.rank(), dest, root, host.source(root), bytes);
        host.sync();
    }
}
