package org.jshmem.solvers;

import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jshmem.internal.ExactSumBatch;
import org.jspecify.annotations.Nullable;

/**
 * One PE's rows of a matrix. An <i>inner</i> block of them uses only this PE's range of a product's input, and reads it
 * in place while the exchange is under way. An <i>outer</i> block reads the {@link GatheredColumns}.
 */
final class LocalRows {
    record MatrixEntry(long row, long column, double value) {}

    final GatheredColumns gathered;
    private final VectorLayout rows;
    private final VectorLayout columns;
    private final RowBlock[] blocks;
    private final boolean[] outer;

    /** Uses up a sorted list of this PE's entries, with one at each place. */
    LocalRows(EntryList entries, VectorLayout rows, VectorLayout columns) {
        this.rows = rows;
        this.columns = columns;
        this.blocks = new RowBlock[Math.ceilDiv(rows.size(), RowBlock.ROWS)];
        this.outer = new boolean[blocks.length];
        for (long n = 0; n < entries.size(); n++) {
            outer[blockOf(entries.row(n))] |= !columns.holds(entries.column(n));
        }
        this.gathered = new GatheredColumns(columns, outerColumns(entries));
        long from = 0;
        for (int block = 0; block < blocks.length; block++) {
            long to = from;
            while (to < entries.size() && blockOf(entries.row(to)) == block) {
                to++;
            }
            long firstRow = rows.start() + (long) block * RowBlock.ROWS;
            blocks[block] = RowBlock.of(entries, from, to, firstRow, outer[block] ? gathered::positionOf : this::own);
            entries.releaseRead(from, to);
            from = to;
        }
    }

    /** @param dot if not null, its first sum gains the products of the elements of x and dest */
    void multiply(NamedCalls call, double[] x, double[] dest, @Nullable ExactSumBatch dot) {
        gathered.startGathering(call, x);
        multiplyBlocks(false, x, dest, dot);
        call.finishExchange();
        multiplyBlocks(true, x, dest, dot);
    }

    long size() {
        return IntStream.range(0, rows.size()).mapToLong(this::length).sum();
    }

    /** Sets each element to the entry whose column is its row's number. */
    void copyDiagonal(double[] dest) {
        for (int row = 0; row < dest.length; row++) {
            for (int n = 0; n < length(row); n++) {
                if (column(row, n) == rows.start() + row) {
                    dest[row] = value(row, n);
                }
            }
        }
    }

    /** In the order of rows and then columns. */
    Stream<MatrixEntry> entries() {
        return IntStream.range(0, rows.size())
                .boxed()
                .flatMap(row -> IntStream.range(0, length(row))
                        .mapToObj(n -> new MatrixEntry(rows.start() + row, column(row, n), value(row, n))));
    }

    private void multiplyBlocks(boolean outerOnes, double[] x, double[] dest, @Nullable ExactSumBatch dot) {
        for (int block = 0; block < blocks.length; block++) {
            if (outer[block] == outerOnes) {
                int from = block * RowBlock.ROWS;
                int to = Math.min(from + RowBlock.ROWS, dest.length);
                blocks[block].multiply(outerOnes ? gathered.values : x, dest, from, to);
                if (dot != null) {
                    dot.addProducts(0, x, dest, from, to);
                }
            }
        }
    }

    private long[] outerColumns(EntryList entries) {
        long count = 0;
        for (long n = 0; n < entries.size(); n++) {
            count += outer[blockOf(entries.row(n))] ? 1 : 0;
        }
        long[] used = new long[Math.toIntExact(count)];
        int found = 0;
        for (long n = 0; n < entries.size(); n++) {
            if (outer[blockOf(entries.row(n))]) {
                used[found++] = entries.column(n);
            }
        }
        return used;
    }

    private int length(int row) {
        return blocks[row / RowBlock.ROWS].length(row % RowBlock.ROWS);
    }

    private long column(int row, int n) {
        int position = blocks[row / RowBlock.ROWS].column(row % RowBlock.ROWS, n);
        return outer[row / RowBlock.ROWS] ? gathered.columnAt(position) : columns.start() + position;
    }

    private double value(int row, int n) {
        return blocks[row / RowBlock.ROWS].value(row % RowBlock.ROWS, n);
    }

    private int own(long column) {
        return (int) (column - columns.start());
    }

    private int blockOf(long row) {
        return (int) (row - rows.start()) / RowBlock.ROWS;
    }
}
