package org.jshmem.sum;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an integer sum of significands for each sign and exponent, as Radford Neal's xsum does. Its speed hardly depends
 * on the data.
 */
final class PlainSumKernel implements SumKernel {
    /** A key is a double's top twelve bits. */
    private static final int KEYS = 1 << 12;

    private static final int NON_FINITE = 0x7ff;
    private static final int MINUS = 0x800;
    private static final long[] NONE = {};

    /** By key, what a double's bits exceed its significand by. A look-up needs no branch for zeros. */
    private static final long[] EXCESS = new long[KEYS];

    static {
        for (long key = 0; key < KEYS; key++) {
            EXCESS[(int) key] = (key % MINUS == 0 ? key : key - 1) << 52;
        }
    }

    // Two sets of unsigned buckets take turns, so that a run of one exponent does not wait on a single word.
    private long[] even = NONE;
    private long[] odd = NONE;
    private double[] products = {};
    private boolean empty = true;

    /** With the loop of products in it, this is compiled before its callers, and is then too large to be inlined. */
    @Override
    public void add(double[] x, int xIndex, double @Nullable [] y, int yIndex, int count, FixedPointSum sum) {
        if (y != null) {
            if (products.length == 0) {
                products = new double[2 * MAX_BLOCK];
            }
            // Copying first leaves a loop with one index, which the JIT vectorises.
            System.arraycopy(x, xIndex, products, 0, count);
            System.arraycopy(y, yIndex, products, MAX_BLOCK, count);
            for (int i = 0; i < count; i++) {
                products[i] *= products[MAX_BLOCK + i];
            }
        }
        int from = y == null ? xIndex : 0;
        add(y == null ? x : products, from, from + count, sum);
    }

    @Override
    public void addTo(FixedPointSum total) {
        for (int key = 0; key < KEYS && !empty; key++) {
            if ((even[key] | odd[key]) != 0) {
                total.addMagnitude(even[key], key);
                total.addMagnitude(odd[key], key);
            }
        }
    }

    @Override
    public void clear() {
        if (!empty) {
            Arrays.fill(even, 0);
            Arrays.fill(odd, 0);
            empty = true;
        }
    }

    private void add(double[] values, int from, int to, FixedPointSum sum) {
        if (even.length == 0) {
            even = new long[KEYS];
            odd = new long[KEYS];
        }
        empty = false;
        for (int i = from; i < to; ) {
            i = addUntilFull(values, i, to, even, odd);
            spillIfFull(even, values[i - 2], sum);
            spillIfFull(odd, values[i - 1], sum);
        }
        if ((discardNonFinite(even) | discardNonFinite(odd)) != 0) {
            for (int i = from; i < to; i++) {
                if (!Double.isFinite(values[i])) {
                    sum.add(values[i]);
                }
            }
        }
    }

    /** Returns where it stopped. It leaves the loop to spill, since a call within would cost it its registers. */
    private static int addUntilFull(double[] values, int from, int to, long[] even, long[] odd) {
        for (int i = from; i < to - 1; i += 2) {
            long first = Double.doubleToRawLongBits(values[i]);
            long second = Double.doubleToRawLongBits(values[i + 1]);
            int firstKey = (int) (first >>> 52);
            int secondKey = (int) (second >>> 52);
            long firstSum = even[firstKey] + (first - EXCESS[firstKey]);
            long secondSum = odd[secondKey] + (second - EXCESS[secondKey]);
            even[firstKey] = firstSum;
            odd[secondKey] = secondSum;
            if ((firstSum | secondSum) < 0) {
                return i + 2;
            }
        }
        return to;
    }

    private static void spillIfFull(long[] buckets, double last, FixedPointSum sum) {
        int key = (int) (Double.doubleToRawLongBits(last) >>> 52);
        if (buckets[key] < 0) {
            sum.addMagnitude(buckets[key] & Long.MAX_VALUE, key);
            sum.addMagnitude(1L << 62, key);
            sum.addMagnitude(1L << 62, key);
            buckets[key] = 0;
        }
    }

    private static long discardNonFinite(long[] buckets) {
        long found = buckets[NON_FINITE] | buckets[MINUS + NON_FINITE];
        buckets[NON_FINITE] = 0;
        buckets[MINUS + NON_FINITE] = 0;
        return found;
    }
}
