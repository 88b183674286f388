package org.jshmem.solvers;

import org.jshmem.ExactSum;

/** Adds up the entries of a sorted list that are at one place, so that neither their order nor their PEs play a part. */
final class RepeatedEntries {
    /** Any sum that does not overflow is exactly that of fewer doubles than this. */
    private static final int LONG_RUN = 48;

    private final EntryList entries;
    private final ExactSum sum = new ExactSum();
    private long kept;

    private RepeatedEntries(EntryList entries) {
        this.entries = entries;
    }

    /** Leaves one entry at each place: the exact sum, rounded once. */
    static void merge(EntryList entries) {
        new RepeatedEntries(entries).rewrite(true);
    }

    /** Leaves a few entries with the same exact sum at each place that has many, so that they swamp no PE. */
    static void shorten(EntryList entries) {
        new RepeatedEntries(entries).rewrite(false);
    }

    private void rewrite(boolean round) {
        for (long from = 0, to = 0; from < entries.size(); from = to) {
            long row = entries.row(from);
            long column = entries.column(from);
            while (to < entries.size() && entries.compare(to, row, column) == 0) {
                to++;
            }
            if (round && to - from > 1) {
                entries.set(kept++, row, column, roundedSum(from, to));
            } else if (to - from >= LONG_RUN && Double.isFinite(exactSum(from, to))) {
                // A last term of zero keeps the place, and gives a sum of zeros the sign that it would have had.
                for (double term = 1; term != 0; sum.add(-term)) {
                    term = sum.value();
                    entries.set(kept++, row, column, term);
                }
            } else {
                for (long n = from; n < to; n++) {
                    entries.set(kept++, row, column, entries.value(n));
                }
            }
        }
        entries.truncate(kept);
    }

    /** Two doubles hold most short sums exactly, and are a hundred times quicker to round than an ExactSum. */
    private double roundedSum(long from, long to) {
        double high = 0;
        double low = 0;
        for (long n = from; n < to; n++) {
            double error = additionError(high, entries.value(n));
            if (additionError(low, error) != 0) {
                return exactSum(from, to);
            }
            high += entries.value(n);
            low += error;
        }
        return high + low;
    }

    private double exactSum(long from, long to) {
        sum.clear();
        for (long n = from; n < to; n++) {
            sum.add(entries.value(n));
        }
        return sum.value();
    }

    /** What the addition rounds away, by Knuth's two-sum. It is NaN if anything overflows. */
    private static double additionError(double a, double b) {
        double sum = a + b;
        double fromB = sum - a;
        return (a - (sum - fromB)) + (b - fromB);
    }
}
