package org.jshmem.sum;

import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.OR;
import static jdk.incubator.vector.VectorOperators.XOR;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;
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
    private static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED.length() > BLOCK_STEP
            ? DoubleVector.SPECIES_512
            : DoubleVector.SPECIES_PREFERRED;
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

    /** Each level's growth in its own units, then the bits that the first level changed, then those left over. */
    private final long[] results = new long[5];

    private int exponent = Double.MAX_EXPONENT + HEADROOM;
    private int pause;
    private int blocksUntilTry;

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
        // The first level must have kept its sign and exponent, and the last left only zeros, of either sign.
        if ((results[3] >>> 52 | results[4] << 1) != 0) {
            return false;
        }
        for (int level = 0; level < 3; level++) {
            sum.add(results[level], exponent - level * LEVEL_STEP - 1);
        }
        return true;
    }

    /**
     * No branch here depends on the values, so none sends it back to the interpreter. No vector leaves it, where it would
     * be boxed. And it is too long to be inlined, which would have the JIT compile it again for each caller.
     */
    private static void split(
            double[] x, int xIndex, double @Nullable [] y, int yIndex, int count, int exponent, long[] results) {
        DoubleVector high = DoubleVector.broadcast(DOUBLES, Double.longBitsToDouble(anchor(exponent, 0)));
        DoubleVector middle = DoubleVector.broadcast(DOUBLES, Double.longBitsToDouble(anchor(exponent, 1)));
        DoubleVector low = DoubleVector.broadcast(DOUBLES, Double.longBitsToDouble(anchor(exponent, 2)));
        LongVector start = high.reinterpretAsLongs();
        LongVector changed = LongVector.zero(LONGS);
        LongVector left = changed;
        for (int i = 0; i < count; i += DOUBLES.length()) {
            DoubleVector rest = DoubleVector.fromArray(DOUBLES, x, xIndex + i);
            if (y != null) {
                rest = rest.mul(DoubleVector.fromArray(DOUBLES, y, yIndex + i));
            }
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
        results[0] = high.reinterpretAsLongs().reduceLanes(ADD) - DOUBLES.length() * anchor(exponent, 0);
        results[1] = middle.reinterpretAsLongs().reduceLanes(ADD) - DOUBLES.length() * anchor(exponent, 1);
        results[2] = low.reinterpretAsLongs().reduceLanes(ADD) - DOUBLES.length() * anchor(exponent, 2);
        results[3] = changed.reduceLanes(OR);
        results[4] = left.reduceLanes(OR);
    }

    /** Fits the anchors to a block, and says whether that changed them. */
    private boolean moveAnchor(double[] x, int xIndex, double @Nullable [] y, int yIndex, int count) {
        int greatest = 0;
        for (int i = 0; i < count; i++) {
            double value = y == null ? x[xIndex + i] : x[xIndex + i] * y[yIndex + i];
            greatest = Math.max(greatest, (int) (Double.doubleToRawLongBits(value) << 1 >>> 53));
        }
        int before = exponent;
        exponent = Math.clamp(greatest + HEADROOM, LEAST_EXPONENT, GREATEST_EXPONENT);
        return exponent != before;
    }

    /** The bits of a level's anchor. */
    private static long anchor(int exponent, int level) {
        return (long) (exponent - level * LEVEL_STEP) << 52 | 1L << 51;
    }
}
