package org.jshmem.benchmarks;

import static org.jshmem.benchmarks.LoopTimer.require;

import java.util.function.LongConsumer;
import org.jshmem.Compare;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.SymmetricDoubleArray;
import org.jshmem.SymmetricLongArray;

/** The twin of yardstick.c: the same arrays, work and checks. */
final class Yardstick {
    private static final int MIB_WORDS = 1 << 17;
    private static final int TABLE_WORDS = 1 << 22;

    private final Shmem shmem;
    private final int me;
    private final int pes;
    private final int peer;
    private final SymmetricLongArray cell;
    private final SymmetricLongArray flag;
    private final SymmetricLongArray table;
    private final SymmetricLongArray source;
    private final SymmetricLongArray dest;
    private final SymmetricDoubleArray addend;
    private final SymmetricDoubleArray sum;
    private final long[] local = new long[MIB_WORDS];
    private long ticket;
    private long adds;
    private long updates;
    private long random;

    Yardstick(Shmem shmem, int peer) {
        this.shmem = shmem;
        this.peer = peer;
        me = shmem.myPe();
        pes = shmem.nPes();
        cell = shmem.mallocLong(16);
        flag = shmem.mallocLong(16);
        table = shmem.mallocLong(TABLE_WORDS);
        source = shmem.mallocLong(MIB_WORDS);
        dest = shmem.mallocLong(MIB_WORDS);
        addend = shmem.mallocDouble(MIB_WORDS);
        sum = shmem.mallocDouble(MIB_WORDS);
        random = 0x9E3779B97F4A7C15L * (me + 1);
        for (int i = 0; i < MIB_WORDS; i++) {
            source.setLocal(i, me + 1);
            addend.setLocal(i, me + 1);
            local[i] = i;
        }
    }

    /** This PE's part in n operations of a workload. */
    LongConsumer loop(Workload workload) {
        if (me != 0 && !workload.needsAllPes() && !(me == peer && workload == Workload.PINGPONG)) {
            return _ -> {};
        }
        return switch (workload) {
            case PUT8 ->
                n -> {
                    for (long i = 0; i < n; i++) {
                        cell.put(0, i, peer);
                        shmem.quiet();
                    }
                };
            case GET8 ->
                n -> {
                    long total = 0;
                    for (long i = 0; i < n; i++) {
                        total += source.get(i & 511, peer);
                    }
                    require(total == n * (peer + 1), "get8");
                };
            case FADD ->
                n -> {
                    for (long i = 0; i < n; i++) {
                        require(cell.atomicFetchAdd(8, 1, peer) == adds++, "fadd");
                    }
                };
            case PINGPONG ->
                n -> {
                    for (long i = 0; i < n; i++) {
                        ticket++;
                        if (me == 0) {
                            flag.put(0, ticket, peer);
                        }
                        flag.waitUntil(0, Compare.GE, ticket);
                        if (me == peer) {
                            flag.put(0, ticket, 0);
                        }
                    }
                };
            case PUTRATE ->
                n -> {
                    for (long i = 0; i < n; i++) {
                        dest.put(i & (MIB_WORDS - 1), i, peer);
                    }
                    shmem.quiet();
                };
            case PUT1M ->
                n -> {
                    for (long i = 0; i < n; i++) {
                        dest.put(0, local, peer);
                        shmem.quiet();
                    }
                };
            case GET1M ->
                n -> {
                    for (long i = 0; i < n; i++) {
                        source.getInto(0, local, peer);
                    }
                    require(local[MIB_WORDS - 1] == peer + 1, "get1m");
                };
            case BARRIER ->
                n -> {
                    for (long i = 0; i < n; i++) {
                        shmem.barrierAll();
                    }
                };
            case ALLREDUCE8 -> n -> allreduce(n, 1);
            case ALLREDUCE1M -> n -> allreduce(n, MIB_WORDS);
            case GUPS ->
                n -> {
                    long x = random;
                    for (long i = 0; i < n; i++) {
                        x ^= x << 13;
                        x ^= x >>> 7;
                        x ^= x << 17;
                        table.atomicAdd(x & (TABLE_WORDS - 1), 1, (int) ((x >>> 33) % pes));
                    }
                    random = x;
                    updates += n;
                };
        };
    }

    /** Checks that the tables hold every update of gups. Collective. */
    void checkUpdates() {
        long seen = 0;
        for (int i = 0; i < TABLE_WORDS; i++) {
            seen += table.getLocal(i);
        }
        cell.atomicAdd(4, seen, 0);
        shmem.barrierAll();
        require(me != 0 || cell.getLocal(4) == updates * pes, "gups");
    }

    private void allreduce(long n, int words) {
        for (long i = 0; i < n; i++) {
            shmem.world().reduce(ReduceOp.SUM, sum, addend, words);
        }
        require(sum.getLocal(words - 1) == pes * (pes + 1) / 2.0, "allreduce");
    }
}
