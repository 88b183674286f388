package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.HostGroup;

/** Each PE copies straight from the root's source. */
final class SharedBroadcast implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        broadcast(views.host(), r.dest, r.source, r.bytes, r.root);
    }

    static void broadcast(HostGroup host, long dest, long source, long bytes, int root) {
        host.expose(dest, source);
        host.copy(host.rank(), dest, root, host.source(root), bytes);
        host.sync();
    }
}
