package org.jshmem.benchmarks;

import java.util.Locale;

/** The workloads of yardstick.c, in its order, with its operations per round over shared memory. */
enum Workload {
    PUT8(500_000),
    GET8(500_000),
    FADD(500_000),
    PINGPONG(100_000),
    PUTRATE(2_000_000),
    PUT1M(1000),
    GET1M(1000),
    BARRIER(100_000),
    ALLREDUCE8(50_000),
    ALLREDUCE1M(200),
    GUPS(2_000_000);

    private final long count;

    Workload(long count) {
        this.count = count;
    }

    long count(int scale) {
        return Math.max(10, count / scale);
    }

    boolean needsAllPes() {
        return compareTo(BARRIER) >= 0;
    }

    /** The bytes of one operation where bandwidth is the point, or else 0. */
    long bytes() {
        return this == PUT1M || this == GET1M || this == ALLREDUCE1M ? 1 << 20 : 0;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
