package org.jshmem.sum;

import static org.jshmem.sum.SumKernel.BLOCK_STEP;
import static org.jshmem.sum.SumKernel.MAX_BLOCK;

import org.jshmem.mca.jvm.VectorApi;
import org.jspecify.annotations.Nullable;

/** An exact sum that gathers its values into blocks for a kernel. */
public final class BlockSummer {
    static {
        VectorApi.module().ifPresent(vector -> BlockSummer.class.getModule().addReads(vector));
    }

    /** A kernel's fixed cost outweighs its gain on fewer values. */
    private static final int MIN_BLOCK = 32;

    private SumKernel kernel;
    private final FixedPointSum sum = new FixedPointSum();

    /** Single values and the ends of arrays, until they make a block. */
    private final double[] pending = new double[256];

    private int pendingCount;

    public BlockSummer() {
        this(new PlainSumKernel());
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

    /** Adds the values of x, or their rounded products with those of y unless that is null. */
    public void add(double[] x, int xIndex, double @Nullable [] y, int yIndex, int count) {
        int done = 0;
        while (count - done >= MIN_BLOCK) {
            int length = Math.min(MAX_BLOCK, count - done) & -BLOCK_STEP;
            addBlock(x, xIndex + done, y, yIndex + done, length);
            done += length;
        }
        for (int i = done; i < count; i++) {
            add(y == null ? x[xIndex + i] : x[xIndex + i] * y[yIndex + i]);
        }
    }

    public void add(BlockSummer other) {
        other.addTo(sum);
    }

    public void add(FixedPointSum other) {
        sum.add(other);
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
        addBlock(pending, 0, null, 0, pending.length);
        pendingCount = 0;
    }

    private void addBlock(double[] x, int xIndex, double @Nullable [] y, int yIndex, int count) {
        double nonFinite = sum.nonFinite();
        if (nonFinite == 0) {
            if (kernel instanceof PlainSumKernel plain && SumKernelWarmUp.isFastFor(count)) {
                kernel = new VectorSumKernel(plain);
            }
            kernel.add(x, xIndex, y, yIndex, count, sum);
            return;
        }
        // No finite value matters any more.
        for (int i = 0; i < count; i++) {
            nonFinite += y == null ? x[xIndex + i] : x[xIndex + i] * y[yIndex + i];
        }
        sum.add(nonFinite);
    }
}
