package org.jshmem.sum;

import static org.jshmem.sum.SumKernel.BLOCK_STEP;
import static org.jshmem.sum.SumKernel.MAX_BLOCK;

import org.jshmem.collectives.VectorApi;
import org.jspecify.annotations.Nullable;

/** An exact sum that gathers its values into blocks for a kernel. */
public final class BlockSummer {
    private final SumKernel kernel;
    private final FixedPointSum sum = new FixedPointSum();

    /** Single values and the ends of arrays, until they make a block. */
    private final double[] pending = new double[8 * BLOCK_STEP];

    private int pendingCount;
    private double @Nullable [] products;

    public BlockSummer() {
        this(VectorApi.IN_USE ? new VectorSumKernel() : new PlainSumKernel());
    }

    BlockSummer(SumKernel kernel) {
        this.kernel = kernel;
    }

    public void add(double value) {
        pending[pendingCount++] = value;
        if (pendingCount == pending.length) {
            addPending();
        }
    }

    public void add(double[] values, int from, int to) {
        while (to - from >= pending.length / 2) {
            int end = from + (Math.min(MAX_BLOCK, to - from) & -BLOCK_STEP);
            addBlock(values, from, end);
            from = end;
        }
        while (from < to) {
            int count = Math.min(to - from, pending.length - pendingCount);
            System.arraycopy(values, from, pending, pendingCount, count);
            from += count;
            pendingCount += count;
            if (pendingCount == pending.length) {
                addPending();
            }
        }
    }

    public void addProducts(double[] x, int xIndex, double[] y, int yIndex, int count) {
        if (products == null) {
            products = new double[MAX_BLOCK];
        }
        for (int done = 0, length; done < count; done += length) {
            length = Math.min(MAX_BLOCK, count - done);
            kernel.multiply(x, xIndex + done, y, yIndex + done, products, length);
            add(products, 0, length);
        }
    }

    public void add(BlockSummer other) {
        other.addTo(sum);
    }

    /** Adds all that this holds to a total, and changes nothing else. */
    public void addTo(FixedPointSum total) {
        total.add(sum);
        for (int i = 0; i < pendingCount; i++) {
            total.add(pending[i]);
        }
        kernel.addTo(total);
    }

    public void clear() {
        sum.clear();
        kernel.clear();
        pendingCount = 0;
    }

    private void addPending() {
        addBlock(pending, 0, pending.length);
        pendingCount = 0;
    }

    private void addBlock(double[] values, int from, int to) {
        double nonFinite = sum.nonFinite();
        if (nonFinite == 0) {
            kernel.add(values, from, to, sum);
            return;
        }
        // No finite value matters any more.
        for (int i = from; i < to; i++) {
            nonFinite += values[i];
        }
        sum.add(nonFinite);
    }
}
