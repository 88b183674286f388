package org.jshmem.sum;

import static jdk.incubator.vector.VectorOperators.ADD;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;
import org.jspecify.annotations.Nullable;

/**
 * Sums a block of like-sized values in three fixed-point levels, and leaves any other block to the plain kernel.
 *
 * <p>A level starts at an <i>anchor</i>, 1.5 times a power of two far above the values. While it keeps that exponent,
 * its fraction counts in units of one size, and what an addition rounds away is exactly the value less the level's
 * growth. That rest goes to the next level. The anchor is the one that served the last block, so one pass is enough.
 */
final class VectorSumKernel implements SumKernel {
    /** How many numbers {@link #split} gives, and about how many operations it makes for each vector. */
    static final int RESULTS = 5;

    static final int OPERATIONS = 20;

    private static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED.length() > BLOCK_STEP
            ? DoubleVector.SPECIES_512
            : DoubleVector.SPECIES_PREFERRED;

    /**
     * The JIT knows no exact class for a vector that a loop carries, so such a vector is only an argument, or is cast to
     * this. A call on it would go by the Vector API's own type profiles, and box it while those are young.
     */
    private static final Class<? extends DoubleVector> EXACT =
            DoubleVector.zero(DOUBLES).getClass();

    /** How far apart the levels' exponents are. A whole block of rests then cannot change the lower one's. */
    private static final int LEVEL_STEP = 41;

    /** How far the first anchor's exponent lies above the greatest value's: 10 for a block, the margin, and 3 spare. */
    private static final int HEADROOM = 16;

    /** How far below the first anchor's exponent that of a block's summed magnitudes must stay. */
    private static final int MARGIN = 3;

    private static final int LEAST_EXPONENT = 1 + 2 * LEVEL_STEP;
    private static final int GREATEST_EXPONENT = 0x7fe;

    /** After a block that did not fit, up to this many go straight to the plain kernel, so that few tries are wasted. */
    private static final int MAX_PAUSE = 127;

    private final PlainSumKernel plain;

    /** Each level's growth, then the summed magnitudes of the values, and of what the last level left. */
    private final double[] results = new double[RESULTS];

    private int exponent = Double.MAX_EXPONENT + HEADROOM;
    private int pause;
    private int blocksUntilTry;

    /** Takes over what a plain kernel holds back. */
    VectorSumKernel(PlainSumKernel plain) {
        this.plain = plain;
    }

    static int lanes() {
        return DOUBLES.length();
    }

    @Override
    public void add(double[] x, int xIndex, double @Nullable [] y, int yIndex, int count, FixedPointSum sum) {
        if (blocksUntilTry > 0) {
            blocksUntilTry--;
        } else if (tryAdd(x, xIndex, y, yIndex, count, sum)) {
            pause /= 2;
            return;
        } else {
            blocksUntilTry = pause;
            pause = Math.min(2 * pause + 1, MAX_PAUSE);
            if (moveAnchor(x, xIndex, y, yIndex, count) && tryAdd(x, xIndex, y, yIndex, count, sum)) {
                return;
            }
        }
        plain.add(x, xIndex, y, yIndex, count, sum);
    }

    @Override
    public void addTo(FixedPointSum total) {
        plain.addTo(total);
    }

    @Override
    public void clear() {
        plain.clear();
        pause = 0;
        blocksUntilTry = 0;
    }

    private boolean tryAdd(double[] x, int xIndex, double @Nullable [] y, int yIndex, int count, FixedPointSum sum) {
        split(x, xIndex, y, yIndex, count, exponent, results);
        // The first level must not have come near another exponent, and the last must have left nothing.
        if (exponentOf(results[3]) > exponent - MARGIN || results[4] != 0) {
            return false;
        }
        for (int level = 0; level < 3; level++) {
            // Less than half the anchor's power of two, so this sum has its exponent, and counts the growth in units.
            double anchor = anchor(exponent, level);
            long units = Double.doubleToRawLongBits(anchor + results[level]) - Double.doubleToRawLongBits(anchor);
            sum.add(units, exponent - level * LEVEL_STEP - 1);
        }
        return true;
    }

    /**
     * No branch here depends on the values, so none sends it back to the interpreter. No vector leaves it, where it would
     * be boxed. And it is too long to be inlined, which would have the JIT compile it again for each caller. It views no vector as longs,
     * which is very slow until it is compiled.
     */
    static void split(
            double[] x, int xIndex, double @Nullable [] y, int yIndex, int count, int exponent, double[] results) {
        // The warm-up's many calls return here.
        if (count == 0) {
            return;
        }
        DoubleVector high = DoubleVector.broadcast(DOUBLES, anchor(exponent, 0));
        DoubleVector middle = DoubleVector.broadcast(DOUBLES, anchor(exponent, 1));
        DoubleVector low = DoubleVector.broadcast(DOUBLES, anchor(exponent, 2));
        DoubleVector size = DoubleVector.zero(DOUBLES);
        DoubleVector left = size;
        for (int i = 0; i < count; i += DOUBLES.length()) {
            DoubleVector rest = DoubleVector.fromArray(DOUBLES, x, xIndex + i);
            if (y != null) {
                rest = rest.mul(DoubleVector.fromArray(DOUBLES, y, yIndex + i));
            }
            size = rest.abs().add(size);
            DoubleVector next = rest.add(high);
            rest = rest.sub(next.sub(high));
            high = next;
            next = rest.add(middle);
            rest = rest.sub(next.sub(middle));
            middle = next;
            next = rest.add(low);
            rest = rest.sub(next.sub(low));
            low = next;
            left = rest.abs().add(left);
        }
        // Whole numbers of units, and few enough, so the lanes add up exactly in any order.
        results[0] = EXACT.cast(high).sub(anchor(exponent, 0)).reduceLanes(ADD);
        results[1] = EXACT.cast(middle).sub(anchor(exponent, 1)).reduceLanes(ADD);
        results[2] = EXACT.cast(low).sub(anchor(exponent, 2)).reduceLanes(ADD);
        results[3] = EXACT.cast(size).reduceLanes(ADD);
        results[4] = EXACT.cast(left).reduceLanes(ADD);
    }

    /** Fits the anchors to a block, and says whether that changed them. */
    private boolean moveAnchor(double[] x, int xIndex, double @Nullable [] y, int yIndex, int count) {
        int greatest = 0;
        for (int i = 0; i < count; i++) {
            double value = y == null ? x[xIndex + i] : x[xIndex + i] * y[yIndex + i];
            greatest = Math.max(greatest, exponentOf(value));
        }
        int before = exponent;
        exponent = Math.clamp(greatest + HEADROOM, LEAST_EXPONENT, GREATEST_EXPONENT);
        return exponent != before;
    }

    private static double anchor(int exponent, int level) {
        return Double.longBitsToDouble((long) (exponent - level * LEVEL_STEP) << 52 | 1L << 51);
    }

    /** The biased exponent, which is greatest for an infinity or a NaN. */
    private static int exponentOf(double value) {
        return (int) (Double.doubleToRawLongBits(value) << 1 >>> 53);
    }
}
