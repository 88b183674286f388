package org.jshmem.sum;

import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.OR;
import static jdk.incubator.vector.VectorOperators.XOR;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * Sums a block of like-sized values in three fixed-point levels, and leaves any other block to the plain kernel.
 *
 * <p>A level starts at an <i>anchor</i>, 1.5 times a power of two far above the values. While it keeps that exponent,
 * its fraction counts in units of one size, and what an addition rounds away is exactly the value less the level's
 * growth. That rest goes to the next level. The anchor is the one that served the last block, so one pass is enough.
 */
final class VectorSumKernel implements SumKernel {
    private static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Long> LONGS = DOUBLES.withLanes(long.class);

    /** How far apart the levels' exponents are. A whole block of rests then cannot change the lower one's. */
    private static final int LEVEL_STEP = 41;

    /** How far the first anchor's exponent lies above the greatest value's: 12 for a block, and 4 to grow into. */
    private static final int HEADROOM = 16;

    private static final int LEAST_EXPONENT = 1 + 2 * LEVEL_STEP;
    private static final int GREATEST_EXPONENT = 0x7fe;

    /** After a block that did not fit, up to this many go straight to the plain kernel, so that few tries are wasted. */
    private static final int MAX_PAUSE = 127;

    private final PlainSumKernel plain = new PlainSumKernel();

    /** The sums of the lanes' bits at each level, then the bits that the first level changed, then those left over. */
    private final long[] results = new long[5];

    private int exponent = Double.MAX_EXPONENT + HEADROOM;
    private int pause;
    private int blocksUntilTry;

    @Override
    public void add(double[] values, int from, int to, FixedPointSum sum) {
        if (blocksUntilTry > 0) {
            blocksUntilTry--;
        } else if (tryAdd(values, from, to, sum)) {
            pause /= 2;
            return;
        } else {
            blocksUntilTry = pause;
            pause = Math.min(2 * pause + 1, MAX_PAUSE);
            if (moveAnchor(values, from, to) && tryAdd(values, from, to, sum)) {
                return;
            }
        }
        plain.add(values, from, to, sum);
    }

    @Override
    public void multiply(double[] x, int xIndex, double[] y, int yIndex, double[] products, int count) {
        int i = 0;
        for (int end = DOUBLES.loopBound(count); i < end; i += DOUBLES.length()) {
            DoubleVector.fromArray(DOUBLES, x, xIndex + i)
                    .mul(DoubleVector.fromArray(DOUBLES, y, yIndex + i))
                    .intoArray(products, i);
        }
        for (; i < count; i++) {
            products[i] = x[xIndex + i] * y[yIndex + i];
        }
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

    private boolean tryAdd(double[] values, int from, int to, FixedPointSum sum) {
        split(values, from, to, anchor(0), anchor(1), anchor(2), results);
        // The first level must have kept its sign and exponent, and the last left only zeros, of either sign.
        if ((results[3] >>> 52 | results[4] << 1) != 0) {
            return false;
        }
        for (int level = 0; level < 3; level++) {
            long growth = results[level] - DOUBLES.length() * Double.doubleToRawLongBits(anchor(level));
            sum.add(growth, exponent - level * LEVEL_STEP - 1);
        }
        return true;
    }

    /** It has no branch that could send it back to the interpreter, and no vector leaves it, where it would be boxed. */
    private static void split(
            double[] values, int from, int to, double first, double second, double third, long[] results) {
        DoubleVector high = DoubleVector.broadcast(DOUBLES, first);
        DoubleVector middle = DoubleVector.broadcast(DOUBLES, second);
        DoubleVector low = DoubleVector.broadcast(DOUBLES, third);
        LongVector start = high.reinterpretAsLongs();
        LongVector changed = LongVector.zero(LONGS);
        LongVector left = changed;
        for (int i = from; i < to; i += DOUBLES.length()) {
            DoubleVector rest = DoubleVector.fromArray(DOUBLES, values, i);
            DoubleVector next = high.add(rest);
            rest = rest.sub(next.sub(high));
            high = next;
            next = middle.add(rest);
            rest = rest.sub(next.sub(middle));
            middle = next;
            next = low.add(rest);
            rest = rest.sub(next.sub(low));
            low = next;
            changed = changed.or(high.reinterpretAsLongs().lanewise(XOR, start));
            left = left.or(rest.reinterpretAsLongs());
        }
        results[0] = high.reinterpretAsLongs().reduceLanes(ADD);
        results[1] = middle.reinterpretAsLongs().reduceLanes(ADD);
        results[2] = low.reinterpretAsLongs().reduceLanes(ADD);
        results[3] = changed.reduceLanes(OR);
        results[4] = left.reduceLanes(OR);
    }

    /** Fits the anchors to a block, and says whether that changed them. */
    private boolean moveAnchor(double[] values, int from, int to) {
        int greatest = 0;
        for (int i = from; i < to; i++) {
            greatest = Math.max(greatest, (int) (Double.doubleToRawLongBits(values[i]) << 1 >>> 53));
        }
        int before = exponent;
        exponent = Math.clamp(greatest + HEADROOM, LEAST_EXPONENT, GREATEST_EXPONENT);
        return exponent != before;
    }

    private double anchor(int level) {
        return Double.longBitsToDouble((long) (exponent - level * LEVEL_STEP) << 52 | 1L << 51);
    }
}
