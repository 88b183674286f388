package org.jshmem.benchmarks.programs;

import java.util.Arrays;
import org.jshmem.ReduceOp;
import org.jshmem.benchmarks.LoopTimer;
import org.jshmem.data.DistributedLongArray;

/**
 * The twins of gather and scatter in kernels.c, on a distributed array. The figures are per access of one PE.
 *
 * @param suffix ends the name of each row
 */
record ArrayPrograms(int cellsPerPe, String suffix) {
    static final ArrayPrograms LARGE = new ArrayPrograms(RandomCells.CELLS_PER_PE_OF_LARGE_TABLE, "");
    static final ArrayPrograms SMALL = new ArrayPrograms(RandomCells.CELLS_PER_PE, "-small");

    @FunctionalInterface
    private interface TableAdder {
        void add(DistributedLongArray table, long[] indices, long[] values, int count);
    }

    /** Reads random cells, each of which holds its own index. */
    void gather(LoopTimer timer) {
        DistributedLongArray table = table(timer);
        table.fill(i -> i);
        long[] wanted = indices(timer);
        long[] found = new long[wanted.length];

        timer.report("gather" + suffix, 0, timer.measure(wanted.length, n -> table.getAll(wanted, found, (int) n)));

        LoopTimer.require(Arrays.equals(found, wanted), "gather" + suffix);
        table.free();
    }

    /** Adds 1 to random cells, in a collective call. */
    void scatter(LoopTimer timer) {
        addOnes(timer, "scatter" + suffix, DistributedLongArray::accumulate);
    }

    /** The same with atomic adds, in which the owners take no part. */
    void addAll(LoopTimer timer) {
        addOnes(timer, "addall" + suffix, DistributedLongArray::addAll);
    }

    long[] indices(LoopTimer timer) {
        return Arrays.stream(RandomCells.pick(timer.shmem(), timer.scaled(RandomCells.ITEMS), cellsPerPe))
                .map(item -> (item & 0xffff) * cellsPerPe + (item >> 16))
                .toArray();
    }

    private void addOnes(LoopTimer timer, String name, TableAdder adder) {
        DistributedLongArray table = table(timer);
        long[] wanted = indices(timer);
        long[] ones = new long[wanted.length];
        Arrays.fill(ones, 1);
        long[] added = {0};

        timer.report(name, 0, timer.measure(wanted.length, n -> {
            adder.add(table, wanted, ones, (int) n);
            added[0] += n;
        }));

        LoopTimer.require(table.sum() == timer.shmem().world().reduce(ReduceOp.SUM, added[0]), name);
        table.free();
    }

    private DistributedLongArray table(LoopTimer timer) {
        return DistributedLongArray.create(
                timer.shmem(), (long) cellsPerPe * timer.shmem().nPes());
    }
}
