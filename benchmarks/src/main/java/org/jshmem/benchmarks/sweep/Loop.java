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
    private static final int MIN_CALLS = 2;
    private static final int BATCHES = 5;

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

    /** Collective: the time per call in the fastest of a few batches, which is the one that the JIT disturbed least. */
    double nanosPerCall(long bytes, long budgetNanos) {
        long count = bytes / Double.BYTES;
        long last = Math.max(0, count * destBlocks() - 1);
        dest.setLocal(last, 0);
        double nanos = time(count, MIN_CALLS);
        for (long spent = 0; spent < budgetNanos; ) {
            long calls = Math.max(MIN_CALLS, (long) (budgetNanos / nanos / BATCHES));
            double batch = time(count, calls);
            nanos = spent == 0 ? batch : Math.min(nanos, batch);
            spent += (long) Math.ceil(Math.min(batch * calls, budgetNanos / 2.0));
        }
        Meter.require(count == 0 || world.myPe() > 0 || dest.getLocal(last) == lastOnRoot(), collective.label());
        return nanos;
    }

    /** The slowest PE's. */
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
