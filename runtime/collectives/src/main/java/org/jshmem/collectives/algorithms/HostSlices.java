package org.jshmem.collectives.algorithms;

import java.lang.foreign.MemorySegment;
import org.jshmem.collectives.kernels.Accumulator;
import org.jshmem.collectives.kernels.SegmentSum;
import org.jshmem.collectives.messaging.HostGroup;

/** Shares work on a buffer among the PEs of a host, in whole cache lines. */
final class HostSlices {
    private static final long LINE = 64;

    private HostSlices() {}

    static long start(HostGroup host, long bytes, int pe) {
        return Math.min(bytes, Math.ceilDiv(bytes, LINE * host.size()) * LINE * pe);
    }

    /** Reduces one block of all exposed sources into the accumulator. */
    static Accumulator fold(HostGroup host, long at, int bytes) {
        Accumulator sum = host.reduction().accumulator();
        sum.load(host.memory(0), host.source(0) + at, bytes);
        for (int pe = 1; pe < host.size(); pe++) {
            sum.fold(host.reduction().op(), host.memory(pe), host.source(pe) + at);
        }
        return sum;
    }

    /** Each PE reduces its slice of all sources, and writes it to the dest of the PEs from {@code first} up to {@code end}. */
    static void reduce(HostGroup host, long dest, long source, long bytes, int first, int end) {
        host.expose(dest, source);
        long limit = start(host, bytes, host.rank() + 1);
        long at = start(host, bytes, host.rank());
        // The vector kernel sums in the first dest, which in place is a source too: it must be one of the first two.
        SegmentSum vector = first < 2 && host.size() > 1 ? host.reduction().vectorSum(limit - at) : null;
        for (; vector != null && limit - at >= SegmentSum.PIECE_BYTES; at += SegmentSum.PIECE_BYTES) {
            sumPiece(host, vector, at, first, end);
        }
        for (; at < limit; at += Accumulator.BLOCK_BYTES) {
            Accumulator sum = fold(host, at, Accumulator.block(at, limit));
            for (int pe = first; pe < end; pe++) {
                sum.store(host.memory(pe), host.dest(pe) + at);
            }
        }
        host.sync();
    }

    private static void sumPiece(HostGroup host, SegmentSum vector, long at, int first, int end) {
        MemorySegment memory = host.memory(first);
        long sum = host.dest(first) + at;
        vector.add(memory, sum, host.memory(0), host.source(0) + at, host.memory(1), host.source(1) + at);
        for (int pe = 2; pe < host.size(); pe++) {
            vector.add(memory, sum, memory, sum, host.memory(pe), host.source(pe) + at);
        }
        for (int pe = first + 1; pe < end; pe++) {
            MemorySegment.copy(memory, sum, host.memory(pe), host.dest(pe) + at, SegmentSum.PIECE_BYTES);
        }
    }
}
