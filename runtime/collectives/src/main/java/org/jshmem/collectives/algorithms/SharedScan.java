package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.kernels.Accumulator;
import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.HostGroup;

/** Each PE scans a slice of all sources straight into every dest. */
final class SharedScan implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        HostGroup host = views.host();
        host.expose(r.dest, r.source);
        long limit = HostSlices.start(host, r.bytes, host.rank() + 1);
        for (long at = HostSlices.start(host, r.bytes, host.rank()); at < limit; at += Accumulator.BLOCK_BYTES) {
            int length = Accumulator.block(at, limit);
            Accumulator sum = host.reduction().accumulator();
            sum.load(host.memory(0), host.source(0) + at, length);
            sum.store(host.memory(0), host.dest(0) + at);
            for (int pe = 1; pe < host.size(); pe++) {
                sum.fold(host.reduction().op(), host.memory(pe), host.source(pe) + at);
                sum.store(host.memory(pe), host.dest(pe) + at);
            }
            if (r.exclusive) {
                shift(host, at, length);
            }
        }
        host.sync();
    }

    /** Turns a block of an inclusive scan into that of an exclusive one. Doing it afterwards also works in place. */
    private static void shift(HostGroup host, long at, int bytes) {
        for (int pe = host.size() - 1; pe > 0; pe--) {
            host.copy(pe, host.dest(pe) + at, pe - 1, host.dest(pe - 1) + at, bytes);
        }
        host.reduction().fillIdentity(host.memory(0), host.dest(0) + at, bytes);
    }
}
