package org.jshmem.benchmarks.programs;

import java.util.Arrays;
import org.jshmem.ReduceOp;
import org.jshmem.benchmarks.LoopTimer;
import org.jshmem.data.DistributedLongArray;

/** The twins of gather and histogram in kernels.c, on a distributed array. The figures are per access of one PE. */
final class ArrayPrograms {
    private ArrayPrograms() {}

    /** Reads random cells, each of which holds its own index. */
    static void gather(LoopTimer timer) {
        DistributedLongArray table = table(timer);
        table.fill(i -> i);
        long[] wanted = indices(timer);
        long[] found = new long[wanted.length];

        timer.report("gather", 0, timer.measure(wanted.length, n -> table.getAll(wanted, found, (int) n)));

        LoopTimer.require(Arrays.equals(found, wanted), "gather");
        table.free();
    }

    /** Adds 1 to random cells. */
    static void addAll(LoopTimer timer) {
        DistributedLongArray table = table(timer);
        long[] wanted = indices(timer);
        long[] ones = new long[wanted.length];
        Arrays.fill(ones, 1);
        long[] added = {0};

        timer.report("addall", 0, timer.measure(wanted.length, n -> {
            table.addAll(wanted, ones, (int) n);
            added[0] += n;
        }));

        LoopTimer.require(table.sum() == timer.shmem().world().reduce(ReduceOp.SUM, added[0]), "addall");
        table.free();
    }

    private static DistributedLongArray table(LoopTimer timer) {
        return DistributedLongArray.create(
                timer.shmem(), (long) RandomCells.CELLS_PER_PE * timer.shmem().nPes());
    }

    private static long[] indices(LoopTimer timer) {
        return Arrays.stream(RandomCells.pick(timer.shmem(), timer.scaled(RandomCells.ITEMS)))
                .map(item -> (item & 0xffff) * RandomCells.CELLS_PER_PE + (item >> 16))
                .toArray();
    }
}
