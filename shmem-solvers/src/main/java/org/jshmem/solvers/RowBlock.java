package org.jshmem.solvers;

import java.util.Arrays;
import java.util.function.LongToIntFunction;
import java.util.stream.IntStream;

/**
 * Up to {@link #ROWS} consecutive rows of a matrix. A loop over one short row spends its time on starting and ending, so
 * rows of equal length are stored in <i>groups</i> of four, with their entries interleaved, and sorted by length, which
 * lets the CPU foresee each end. The other rows follow one by one. Each row's entries stay in column order.
 *
 * <pre>
 * | a0 b0 c0 d0 a1 b1 c1 d1 | e0 f0 g0 h0 e1 f1 g1 h1 e2 f2 g2 h2 | i0 i1 | j0 j1 j2 j3 j4 |
 * </pre>
 */
final class RowBlock {
    /** Few enough that a block's part of a product is still in the cache when a dot product reads it. */
    static final int ROWS = 1024;

    private static final int GROUP = 4;
    private static final RowBlock EMPTY = new RowBlock(new int[ROWS], 0);

    /** The rows' numbers within the block, in the order in which they are stored. Empty rows are left out. */
    private final char[] order;

    /** Where each group's entries end. */
    private final int[] groupEnds;

    /** By row. A product needs these only for the rows outside groups. */
    private final int[] lengths;

    private final int[] starts = new int[ROWS];
    private final boolean[] grouped = new boolean[ROWS];

    /** Positions in the array that the block multiplies. */
    private final int[] columns;

    private final double[] values;

    private RowBlock(int[] lengths, int entries) {
        this.lengths = lengths;
        this.columns = new int[entries];
        this.values = new double[entries];
        int[] sorted = sortedByLength(lengths);
        this.order = new char[sorted.length];
        int[] ends = new int[ROWS / GROUP];
        int stored = 0;
        int end = 0;
        for (int n = 0; n + GROUP <= sorted.length; n++) {
            if (!grouped[sorted[n]] && lengths[sorted[n]] == lengths[sorted[n + GROUP - 1]]) {
                for (int lane = 0; lane < GROUP; lane++) {
                    grouped[sorted[n + lane]] = true;
                    starts[sorted[n + lane]] = end + lane;
                    order[stored++] = (char) sorted[n + lane];
                }
                end += GROUP * lengths[sorted[n]];
                ends[stored / GROUP - 1] = end;
            }
        }
        this.groupEnds = Arrays.copyOf(ends, stored / GROUP);
        for (int row : sorted) {
            if (!grouped[row]) {
                starts[row] = end;
                order[stored++] = (char) row;
                end += lengths[row];
            }
        }
    }

    /** Stores a part of a sorted list. */
    static RowBlock of(EntryList entries, long from, long to, long firstRow, LongToIntFunction positionOfColumn) {
        if (from == to) {
            return EMPTY;
        }
        int[] lengths = new int[ROWS];
        for (long n = from; n < to; n++) {
            lengths[(int) (entries.row(n) - firstRow)]++;
        }
        RowBlock block = new RowBlock(lengths, Math.toIntExact(to - from));
        for (int row = 0; row < ROWS; row++) {
            for (int n = 0; n < lengths[row]; n++, from++) {
                block.columns[block.index(row, n)] = positionOfColumn.applyAsInt(entries.column(from));
                block.values[block.index(row, n)] = entries.value(from);
            }
        }
        return block;
    }

    int length(int row) {
        return lengths[row];
    }

    int column(int row, int n) {
        return columns[index(row, n)];
    }

    double value(int row, int n) {
        return values[index(row, n)];
    }

    /** Sets the elements of dest from one index up to another to the rows' products. */
    void multiply(double[] x, double[] dest, int from, int to) {
        if (order.length < to - from) {
            Arrays.fill(dest, from, to, 0);
        }
        if (groupEnds.length > 0) {
            multiplyGroups(x, dest, from);
        }
        for (int stored = GROUP * groupEnds.length; stored < order.length; stored++) {
            int row = order[stored];
            double sum = 0;
            for (int n = starts[row], end = n + lengths[row]; n < end; n++) {
                sum += values[n] * x[columns[n]];
            }
            dest[from + row] = sum;
        }
    }

    /** One loop for all groups, since the JIT gives each counted loop a costly start and end. */
    private void multiplyGroups(double[] x, double[] dest, int from) {
        double a = 0;
        double b = 0;
        double c = 0;
        double d = 0;
        int group = 0;
        int end = groupEnds[0];
        for (int n = 0, last = groupEnds[groupEnds.length - 1]; n < last; n += GROUP) {
            a += values[n] * x[columns[n]];
            b += values[n + 1] * x[columns[n + 1]];
            c += values[n + 2] * x[columns[n + 2]];
            d += values[n + 3] * x[columns[n + 3]];
            if (n + GROUP == end) {
                dest[from + order[GROUP * group]] = a;
                dest[from + order[GROUP * group + 1]] = b;
                dest[from + order[GROUP * group + 2]] = c;
                dest[from + order[GROUP * group + 3]] = d;
                a = b = c = d = 0;
                end = groupEnds[Math.min(++group, groupEnds.length - 1)];
            }
        }
    }

    private int index(int row, int n) {
        return starts[row] + (grouped[row] ? GROUP * n : n);
    }

    /** The rows that have entries. */
    private static int[] sortedByLength(int[] lengths) {
        return IntStream.range(0, ROWS)
                .filter(row -> lengths[row] > 0)
                .mapToLong(row -> (long) lengths[row] * ROWS + row)
                .sorted()
                .mapToInt(key -> (int) (key % ROWS))
                .toArray();
    }
}
