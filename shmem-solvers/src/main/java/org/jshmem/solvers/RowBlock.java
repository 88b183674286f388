package org.jshmem.solvers;

import java.util.function.LongToIntFunction;

/** Up to {@link #ROWS} consecutive rows of a matrix, in compressed sparse row form. */
final class RowBlock {
    /** Few enough that a block's part of a product is still in the cache when a dot product reads it. */
    static final int ROWS = 1024;

    static final RowBlock EMPTY = new RowBlock(new int[ROWS + 1], new int[0], new double[0]);

    private final int[] rowStarts;

    /** Positions in the array that the block multiplies. */
    private final int[] columns;

    private final double[] values;

    private RowBlock(int[] rowStarts, int[] columns, double[] values) {
        this.rowStarts = rowStarts;
        this.columns = columns;
        this.values = values;
    }

    /** Stores a part of a sorted list. */
    static RowBlock of(EntryList entries, long from, long to, long firstRow, LongToIntFunction positionOfColumn) {
        if (from == to) {
            return EMPTY;
        }
        int count = Math.toIntExact(to - from);
        RowBlock block = new RowBlock(new int[ROWS + 1], new int[count], new double[count]);
        for (int n = 0; n < count; n++) {
            block.rowStarts[(int) (entries.row(from + n) - firstRow) + 1]++;
            block.columns[n] = positionOfColumn.applyAsInt(entries.column(from + n));
            block.values[n] = entries.value(from + n);
        }
        for (int row = 0; row < ROWS; row++) {
            block.rowStarts[row + 1] += block.rowStarts[row];
        }
        return block;
    }

    int length(int row) {
        return rowStarts[row + 1] - rowStarts[row];
    }

    int column(int row, int n) {
        return columns[rowStarts[row] + n];
    }

    double value(int row, int n) {
        return values[rowStarts[row] + n];
    }

    /** Sets the elements of dest from one index up to another to the rows' products. */
    void multiply(double[] x, double[] dest, int from, int to) {
        for (int row = 0; row < to - from; row++) {
            double sum = 0;
            for (int n = rowStarts[row], end = rowStarts[row + 1]; n < end; n++) {
                sum += values[n] * x[columns[n]];
            }
            dest[from + row] = sum;
        }
    }
}
