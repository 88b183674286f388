package org.jshmem.benchmarks.sweep;

import static org.jshmem.ReduceOp.MAX;
import static org.jshmem.ReduceOp.SUM;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jshmem.Shmem;
import org.jshmem.SymmetricDoubleArray;
import org.jshmem.Team;
import org.jshmem.benchmarks.LoopTimer;
import org.jshmem.collectives.rules.CollectiveKind;

/** Calls one collective on doubles, back to back. PE p's source is all p + 1, and the root is PE 0. */
final class CollectiveLoop {
    private static final int MIN_CALLS = 2;

    private final Team world;
    private final CollectiveKind collective;
    private final SymmetricDoubleArray dest;
    private final SymmetricDoubleArray source;

    CollectiveLoop(Shmem shmem, CollectiveKind collective, long maxBytes) {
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

    CollectiveKind collective() {
        return collective;
    }

    /** Collective: checks the result on a team of all PEs, and returns about how many calls take so long. */
    long callsIn(Team team, long bytes, long nanos) {
        long count = bytes / Double.BYTES;
        long last = Math.max(0, count * destBlocks() - 1);
        dest.setLocal(last, 0);
        call(team, count);
        LoopTimer.require(count == 0 || world.myPe() > 0 || dest.getLocal(last) == lastOnRoot(), collective.label());
        return Math.max(MIN_CALLS, (long) (nanos / nanosPerCall(team, bytes, MIN_CALLS)));
    }

    /** Collective: the slowest PE's time. */
    double nanosPerCall(Team team, long bytes, long calls) {
        long count = bytes / Double.BYTES;
        // Not timed: it lines the PEs up, and leaves the caches as this algorithm does.
        call(team, count);
        long start = System.nanoTime();
        for (long i = 0; i < calls; i++) {
            call(team, count);
        }
        return world.reduce(MAX, Math.max(1, System.nanoTime() - start) / (double) calls);
    }

    void free() {
        source.free();
        dest.free();
    }

    private void call(Team team, long count) {
        switch (collective) {
            case ALLGATHER -> team.fcollect(dest, source, count);
            case ALLREDUCE -> team.reduce(SUM, dest, source, count);
            case ALLTOALL -> team.alltoall(dest, source, count);
            case BARRIER -> team.sync();
            case BCAST -> team.broadcast(dest, source, count, 0);
            case GATHER -> team.gather(dest, source, count, 0);
            case REDUCE -> team.reduceTo(SUM, dest, source, count, 0);
            case REDUCE_SCATTER -> team.reduceScatter(SUM, dest, source, count);
            case SCAN -> team.inscan(SUM, dest, source, count);
            case SCATTER -> team.scatter(dest, source, count, 0);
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
