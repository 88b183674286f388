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
 * The least that Java can take for {@code getAll} and {@code addAll} on the large table, and for a mailbox's histogram:
 * plain loops that find no owner and send nothing. It reports nothing unless all PEs share memory.
 */
final class BareTableLoops {
    private static final VarHandle CELL = JAVA_LONG.varHandle();
    private static final int BATCH = 256;

    /** As in kernels.c. */
    private static final int OWNER_BATCH = 8192;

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
        histogram(timer);
    }

    /** Sorts the updates into a batch for each owner, and counts each full batch itself. */
    private static void histogram(LoopTimer timer) {
        long[] wanted = RandomCells.pick(timer.shmem(), timer.scaled(RandomCells.ITEMS));
        long[][] batches = new long[timer.shmem().nPes()][OWNER_BATCH];
        int[] filled = new int[batches.length];
        long[] table = new long[RandomCells.CELLS_PER_PE];
        long[] added = {0};

        timer.report("histogram-bare", 0, timer.measure(wanted.length, n -> {
            for (int i = 0; i < (int) n; i++) {
                int pe = (int) (wanted[i] & 0xffff);
                batches[pe][filled[pe]] = wanted[i] >> 16;
                if (++filled[pe] == OWNER_BATCH) {
                    count(table, batches[pe]);
                    filled[pe] = 0;
                }
            }
            added[0] += n;
        }));

        LoopTimer.require(Arrays.stream(table).sum() + Arrays.stream(filled).sum() == added[0], "histogram-bare");
    }

    private static void count(long[] table, long[] cells) {
        for (long cell : cells) {
            table[(int) cell]++;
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
