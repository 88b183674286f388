package org.jshmem.collectives;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import java.util.function.IntUnaryOperator;

/**
 * Runs collectives on ints back to back, and checks each against a sequential answer. A PE spoils its buffers just
 * before and just after each call, so a peer that touches them too early or too late is noticed.
 */
final class CollectiveExercise {
    private static final ElementType INT = ElementType.INT;
    private static final byte SPOILT = 0x5A;
    private static final int UNTOUCHED = 0x5A5A5A5A;

    private final CollectiveGroup group;
    private final MemorySegment heap;
    private final long first;
    private final long second;
    private final int size;
    private final int rank;
    private int step;

    /** Collective on the world. */
    CollectiveExercise(TestPe pe, CollectiveGroup group, int maxCount) {
        long bytes = (3L * pe.world().size() * maxCount + 1) * Integer.BYTES;
        this.group = group;
        this.heap = pe.heap();
        this.first = pe.allocate(bytes);
        this.second = pe.allocate(bytes);
        this.size = group.size();
        this.rank = group.rank();
    }

    void everything(int count) {
        for (int root = 0; root < size; root++) {
            rooted(count, root);
        }
        unrooted(count);
    }

    void rooted(int n, int root) {
        boolean isRoot = rank == root;
        for (long dest : new long[] {first, second}) {
            check(
                    "broadcast",
                    dest,
                    n,
                    n,
                    () -> group.move(CollectiveCall.BROADCAST, INT, dest, second, n, root),
                    i -> value(root, i));
            check(
                    "reduceTo",
                    dest,
                    n,
                    n,
                    () -> group.reduce(CollectiveCall.REDUCE_TO, ReduceOperator.SUM, INT, dest, second, n, root),
                    i -> isRoot ? sum(size, i) : dest == second ? value(rank, i) : UNTOUCHED);
        }
        check(
                "gather",
                first,
                n,
                n * size,
                () -> group.move(CollectiveCall.GATHER, INT, first, second, n, root),
                i -> isRoot ? value(i / n, i % n) : UNTOUCHED);
        check(
                "scatter",
                first,
                n * size,
                n,
                () -> group.move(CollectiveCall.SCATTER, INT, first, second, n, root),
                i -> value(root, rank * n + i));
    }

    void unrooted(int n) {
        for (long dest : new long[] {first, second}) {
            check(
                    "reduce",
                    dest,
                    n,
                    n,
                    () -> group.reduce(
                            CollectiveCall.REDUCE, ReduceOperator.SUM, INT, dest, second, n, CollectiveGroup.NO_ROOT),
                    i -> sum(size, i));
            check(
                    "inscan",
                    dest,
                    n,
                    n,
                    () -> group.reduce(
                            CollectiveCall.INSCAN, ReduceOperator.SUM, INT, dest, second, n, CollectiveGroup.NO_ROOT),
                    i -> sum(rank + 1, i));
            check(
                    "exscan",
                    dest,
                    n,
                    n,
                    () -> group.reduce(
                            CollectiveCall.EXSCAN, ReduceOperator.SUM, INT, dest, second, n, CollectiveGroup.NO_ROOT),
                    i -> sum(rank, i));
            check(
                    "reduceScatter",
                    dest,
                    n * size,
                    n,
                    () -> group.reduce(
                            CollectiveCall.REDUCE_SCATTER,
                            ReduceOperator.SUM,
                            INT,
                            dest,
                            second,
                            n,
                            CollectiveGroup.NO_ROOT),
                    i -> sum(size, rank * n + i));
        }
        check(
                "fcollect",
                first,
                n,
                n * size,
                () -> group.move(CollectiveCall.FCOLLECT, INT, first, second, n, CollectiveGroup.NO_ROOT),
                i -> value(i / n, i % n));
        check(
                "alltoall",
                first,
                n * size,
                n * size,
                () -> group.move(CollectiveCall.ALLTOALL, INT, first, second, n, CollectiveGroup.NO_ROOT),
                i -> value(i / n, rank * n + i % n));
        check(
                "alltoalls",
                first,
                3 * n * size,
                2 * n * size,
                () -> group.alltoalls(INT, first, 2, second, 3, n),
                i -> i % 2 == 1 ? UNTOUCHED : value(i / 2 / n, 3 * (rank * n + i / 2 % n)));
        collect(n);
        group.sync(CollectiveCall.SYNC);
    }

    /** Every third PE gives nothing, and the others n or 2n. */
    private void collect(int n) {
        int[] starts = new int[size + 1];
        for (int pe = 0; pe < size; pe++) {
            starts[pe + 1] = starts[pe] + pe % 3 * n;
        }
        int total = starts[size];
        Runnable call = () ->
                require("collect", -1, (int) group.collect(INT, first, total, second, rank % 3 * (long) n), total);
        check("collect", first, rank % 3 * n, total, call, i -> {
            int pe = 0;
            while (starts[pe + 1] <= i) {
                pe++;
            }
            return value(pe, i - starts[pe]);
        });
    }

    private void check(String name, long dest, int given, int taken, Runnable call, IntUnaryOperator expected) {
        step++;
        heap.asSlice(dest, (taken + 1L) * Integer.BYTES).fill(SPOILT);
        for (int i = 0; i < given; i++) {
            heap.set(JAVA_INT, second + (long) i * Integer.BYTES, value(rank, i));
        }
        call.run();
        if (dest != second) {
            for (int i = 0; i < given; i++) {
                require(name + "'s source", i, heap.get(JAVA_INT, second + (long) i * Integer.BYTES), value(rank, i));
            }
            heap.asSlice(second, (long) given * Integer.BYTES).fill(SPOILT);
        }
        for (int i = 0; i < taken; i++) {
            require(name, i, heap.get(JAVA_INT, dest + (long) i * Integer.BYTES), expected.applyAsInt(i));
        }
        if (dest != second || given <= taken) {
            require(name + "'s surroundings", taken, heap.get(JAVA_BYTE, dest + (long) taken * Integer.BYTES), SPOILT);
        }
    }

    private void require(String name, int index, int found, int expected) {
        if (found != expected) {
            throw new AssertionError("%s, step %d, rank %d of %d: element %d is %d, not %d"
                    .formatted(name, step, rank, size, index, found, expected));
        }
    }

    private int value(int pe, int index) {
        return (pe * 7919 + 1) * (index * 31 + step) + pe * pe;
    }

    private int sum(int pes, int index) {
        int sum = 0;
        for (int pe = 0; pe < pes; pe++) {
            sum += value(pe, index);
        }
        return sum;
    }
}
