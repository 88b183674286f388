package org.jshmem.internal;

import java.util.ArrayList;
import java.util.List;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.collectives.CollectiveGroup;
import org.jshmem.collectives.ElementType;
import org.jshmem.collectives.ReduceOperator;
import org.jshmem.sum.BlockSummer;
import org.jshmem.sum.FixedPointSum;

/** Exact sums over a team, several in one reduction. It allocates nothing once it has held as many before. */
public final class ExactSumBatch {
    private final CollectiveGroup group;
    private final List<BlockSummer> sums = new ArrayList<>();
    private final FixedPointSum total = new FixedPointSum();
    private final int width = total.words().length;
    private long[] words = {};
    private int count;

    ExactSumBatch(CollectiveGroup group) {
        this.group = group;
    }

    /** Begins this many sums, at zero. */
    public void start(int count) {
        while (sums.size() < count) {
            sums.add(new BlockSummer());
        }
        if (words.length < count * width) {
            words = new long[count * width];
        }
        for (int n = 0; n < count; n++) {
            sums.get(n).clear();
        }
        this.count = count;
    }

    /** Adds all of an array to one of the sums. */
    public void add(int sum, double[] x) {
        sums.get(sum).add(x, 0, null, 0, x.length);
    }

    /** Adds the rounded products of two arrays' elements, from one index up to another, to one of the sums. */
    public void addProducts(int sum, double[] x, double[] y, int from, int to) {
        sums.get(sum).add(x, from, y, from, to - from);
    }

    /** Adds up all PEs' sums. Collective. */
    public void reduce() {
        for (int n = 0; n < count; n++) {
            total.clear();
            sums.get(n).addTo(total);
            System.arraycopy(total.words(), 0, words, n * width, width);
        }
        group.reduceArray(CollectiveCall.SUM, ReduceOperator.SUM, ElementType.LONG, words, count * width);
    }

    /** One sum of the last reduction, rounded once. */
    public double total(int sum) {
        System.arraycopy(words, sum * width, total.words(), 0, width);
        return total.round();
    }
}
