package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.kernels.Accumulator;
import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.HostGroup;

/** Each PE reduces a slice of all sources straight into every dest. A few elements it reduces whole, for itself. */
final class SharedAllreduce implements Algorithm {
    /** Up to here, saving the second barrier outweighs every PE doing all the arithmetic. */
    private static final int FEW_BYTES = 1024;

    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        HostGroup host = views.host();
        if (r.bytes > FEW_BYTES || !host.tryCopyToInbox(r.source, r.bytes)) {
            HostSlices.reduce(host, r.dest, r.source, r.bytes, 0, host.size());
            return;
        }
        Accumulator sum = host.reduction().accumulator();
        sum.load(host.memory(0), host.inboxOf(0), (int) r.bytes);
        for (int pe = 1; pe < host.size(); pe++) {
            sum.fold(host.reduction().op(), host.memory(pe), host.inboxOf(pe));
        }
        sum.unifyNans();
        sum.store(host.memory(host.rank()), r.dest);
    }
}
