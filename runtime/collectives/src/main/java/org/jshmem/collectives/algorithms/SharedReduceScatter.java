package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.kernels.Accumulator;
import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.HostGroup;

/** Each PE reduces its block straight from every source. */
final class SharedReduceScatter implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        HostGroup host = views.host();
        host.expose(r.dest, r.source);
        // In place, dest is the block that PE 0 reads, so the others start when it is done.
        boolean waits = r.dest == r.source && host.rank() > 0;
        if (waits) {
            host.sync();
        }
        for (long at = 0; at < r.bytes; at += Accumulator.BLOCK_BYTES) {
            Accumulator sum = HostSlices.fold(host, host.rank() * r.bytes + at, Accumulator.block(at, r.bytes));
            sum.store(host.memory(host.rank()), r.dest + at);
        }
        if (r.dest == r.source && !waits) {
            host.sync();
        }
        host.sync();
    }
}
