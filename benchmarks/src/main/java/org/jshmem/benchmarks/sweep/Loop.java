package org.jshmem.benchmarks.sweep;

import static org.jshmem.ReduceOp.MAX;
import static org.jshmem.ReduceOp.SUM;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jshmem.Shmem;
import org.jshmem.SymmetricDoubleArray;
import org.jshmem.Team;
import org.jshmem.benchmarks.Meter;
import org.jshmem.collectives.rules.Collective;

/** Calls one collective on doubles, back to back. PE p's source is all p + 1, and the root is PE 0. */
final class Loop {
    private static final int TRIAL_CALLS = 3;

    private final Team world;
    private final Collective collective;
    private final SymmetricDoubleArray dest;
    private final SymmetricDoubleArray source;

    Loop(Shmem shmem, Collective collective, long maxBytes) {
        this.world = shmem.world();
        this.collective = collective;
        long count = Math.max(1, maxBytes / Double.BYTES);
        this.dest = shmem.mallocDouble(count * destBlocks());
        this.source = shmem.mallocDouble(count * sourceBlocks());
        MemorySegment own = source.localSegment();
        own.set(ValueLayout.JAVA_DOUBLE, 0, world.myPe() + 1);
        for (long done = Double.BYTES; done < own.byteSize(); done *= 2) {
            MemorySegment.copy(own, 0, own, done, Math.min(done, own.byteSize() - done));
        }
    }

    /** Collective: the slowest PE's time per call, over about as many calls as fit the budget. */
    double nanosPerCall(long bytes, long budgetNanos) {
        long count = bytes / Double.BYTES;
        // The first call connects, takes scratch space and touches pages.
        call(count);
        long calls = Math.max(TRIAL_CALLS, (long) (budgetNanos / time(count, TRIAL_CALLS)));
        if (count == 0) {
            return time(count, calls);
        }
        long last = count * destBlocks() - 1;
        dest.setLocal(last, 0);
        double nanos = time(count, calls);
        Meter.require(world.myPe() > 0 || dest.getLocal(last) == lastOnRoot(), collective.label());
        return nanos;
    }

    private double time(long count, long calls) {
        world.sync();
        long start = System.nanoTime();
        for (long i = 0; i < calls; i++) {
            call(count);
        }
        return world.reduce(MAX, Math.max(1, System.nanoTime() - start) / (double) calls);
    }

    private void call(long count) {
        switch (collective) {
            case ALLGATHER -> world.fcollect(dest, source, count);
            case ALLREDUCE -> world.reduce(SUM, dest, source, count);
            case ALLTOALL -> world.alltoall(dest, source, count);
            case BARRIER -> world.sync();
            case BCAST -> world.broadcast(dest, source, count, 0);
            case GATHER -> world.gather(dest, source, count, 0);
            case REDUCE -> world.reduceTo(SUM, dest, source, count, 0);
            case REDUCE_SCATTER -> world.reduceScatter(SUM, dest, source, count);
            case SCAN -> world.inscan(SUM, dest, source, count);
            case SCATTER -> world.scatter(dest, source, count, 0);
        }
    }

    private int destBlocks() {
        return switch (collective) {
            case ALLGATHER, ALLTOALL, GATHER -> world.nPes();
            default -> 1;
        };
    }

    private int sourceBlocks() {
        return switch (collective) {
            case ALLTOALL, REDUCE_SCATTER, SCATTER -> world.nPes();
            default -> 1;
        };
    }

    private double lastOnRoot() {
        return switch (collective) {
            case ALLGATHER, ALLTOALL, GATHER -> world.nPes();
            case ALLREDUCE, REDUCE, REDUCE_SCATTER -> world.nPes() * (world.nPes() + 1.0) / 2;
            case BARRIER, BCAST, SCAN, SCATTER -> 1;
        };
    }
}
