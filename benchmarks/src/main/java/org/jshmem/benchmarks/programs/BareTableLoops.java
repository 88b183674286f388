package org.jshmem.benchmarks.programs;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;
import org.jshmem.benchmarks.LoopTimer;

/**
 * The least that Java can take for {@code getAll}, {@code addAll} and {@code accumulate} on the large table: plain loops
 * over one segment of shared memory, with no owners to find and nothing to send. It reports nothing unless all PEs share
 * memory.
 */
final class BareTableLoops {
    private static final VarHandle CELL = JAVA_LONG.varHandle();
    private static final int BATCH = 256;

    private BareTableLoops() {}

    static void run(LoopTimer timer) {
        Shmem shmem = timer.shmem();
        if (shmem.world().reduce(ReduceOp.MAX, shmem.sharesMemoryWith(0) ? 0L : 1L) != 0) {
            return;
        }
        // Only PE 0's array is used. It is as long as the whole table of two PEs, whatever their number.
        SymmetricLongArray memory = shmem.mallocLong(2L * ArrayPrograms.LARGE.cellsPerPe());
        MemorySegment table = memory.segment(0).orElseThrow();
        long[] wanted = Arrays.stream(ArrayPrograms.LARGE.indices(timer))
                .map(i -> i % memory.length())
                .toArray();
        long[] values = new long[wanted.length];
        Arrays.fill(values, 1);
        long[] added = {0};

        timer.report("addall-bare", 0, timer.measure(wanted.length, n -> {
            for (int k = 0; k < n; k += BATCH) {
                add(table, wanted, values, k, (int) Math.min(n, k + BATCH));
            }
            added[0] += n;
        }));
        LoopTimer.require(
                Arrays.stream(table.toArray(JAVA_LONG)).sum() == shmem.world().reduce(ReduceOp.SUM, added[0]),
                "addall-bare");

        timer.report("gather-bare", 0, timer.measure(wanted.length, n -> get(table, wanted, values, (int) n)));
        LoopTimer.require(
                Arrays.equals(
                        values,
                        Arrays.stream(wanted)
                                .map(i -> table.getAtIndex(JAVA_LONG, i))
                                .toArray()),
                "gather-bare");
        memory.free();
        scatter(timer);
    }

    /** Only the owner's half of the work: each PE adds to cells of its own. */
    private static void scatter(LoopTimer timer) {
        SymmetricLongArray memory = timer.shmem().mallocLong(ArrayPrograms.LARGE.cellsPerPe());
        MemorySegment table = memory.localSegment();
        long[] wanted = Arrays.stream(ArrayPrograms.LARGE.indices(timer))
                .map(i -> i % memory.length())
                .toArray();
        long[] added = {0};

        timer.report("scatter-bare", 0, timer.measure(wanted.length, n -> {
            increment(table, wanted, (int) n);
            added[0] += n;
        }));

        LoopTimer.require(Arrays.stream(table.toArray(JAVA_LONG)).sum() == added[0], "scatter-bare");
        memory.free();
    }

    private static void increment(MemorySegment table, long[] indices, int count) {
        for (int k = 0; k < count; k++) {
            table.setAtIndex(JAVA_LONG, indices[k], table.getAtIndex(JAVA_LONG, indices[k]) + 1);
        }
    }

    private static void get(MemorySegment table, long[] indices, long[] dest, int count) {
        for (int k = 0; k < count; k++) {
            dest[k] = table.getAtIndex(JAVA_LONG, indices[k]);
        }
    }

    /** Reads the cells first, since loads overlap their cache misses and atomic adds do not. */
    private static void add(MemorySegment table, long[] indices, long[] values, int from, int to) {
        long signs = 0;
        for (int k = from; k < to; k++) {
            signs |= table.getAtIndex(JAVA_LONG, indices[k]);
        }
        LoopTimer.require(signs >= 0, "addall-bare");
        for (int k = from; k < to; k++) {
            var _ = (long) CELL.getAndAdd(table, indices[k] * Long.BYTES, values[k]);
        }
    }
}
