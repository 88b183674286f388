package org.jshmem;

import java.util.Objects;
import java.util.function.Consumer;
import org.jshmem.sum.BlockSummer;
import org.jshmem.sum.FixedPointSum;
import org.jshmem.values.ExactSumCodec;

/**
 * A sum of doubles that is rounded only once, when it is read. So its bits do not depend on the order of the values,
 * or on how they are shared out among sums and PEs. OpenSHMEM has no counterpart.
 *
 * <p>No partial sum overflows: the result is infinite only if the exact sum is too large for a double, or a value was
 * infinite. Infinities of both signs, or any NaN, give NaN. A sum is not thread-safe, but reading it changes nothing.
 * It is a {@linkplain Team value type}, so it can be sent, saved or returned by a task, with no rounding.
 */
public final class ExactSum {
    static {
        ExactSumCodec.register(new ExactSumCodec(ExactSum::new, sum -> ((ExactSum) sum).summer));
    }

    private final BlockSummer summer = new BlockSummer();

    /** Starts at zero. */
    public ExactSum() {}

    /**
     * Adds one value.
     *
     * @param value any double
     */
    public void add(double value) {
        summer.add(value);
    }

    /**
     * Adds a range of an array, which is faster than adding its values one by one.
     *
     * @param values any doubles
     * @param index the first to add
     * @param count how many to add
     * @throws IndexOutOfBoundsException before anything is added, if the range does not lie in the array
     */
    public void add(double[] values, int index, int count) {
        Objects.checkFromIndexSize(index, count, Objects.requireNonNull(values, "values").length);
        summer.add(values, index, null, 0, count);
    }

    /**
     * Adds the products of two ranges, element by element. Each product is rounded to a double first.
     *
     * @param x the first factors
     * @param xIndex where they start
     * @param y the second factors, which may be {@code x}
     * @param yIndex where they start
     * @param count the number of products
     * @throws IndexOutOfBoundsException before anything is added, if a range does not lie in its array
     */
    public void addProducts(double[] x, int xIndex, double[] y, int yIndex, int count) {
        Objects.checkFromIndexSize(xIndex, count, Objects.requireNonNull(x, "x").length);
        Objects.checkFromIndexSize(yIndex, count, Objects.requireNonNull(y, "y").length);
        summer.add(x, xIndex, y, yIndex, count);
    }

    /**
     * Adds another sum, unrounded.
     *
     * @param other which stays as it is, unless it is this sum
     */
    public void add(ExactSum other) {
        summer.add(Objects.requireNonNull(other, "other").summer);
    }

    /** Sets this sum to zero, so that a loop can reuse it and allocate nothing. */
    public void clear() {
        summer.clear();
    }

    /** {@return the exact sum, rounded to the nearest double, or to the even one of two} An exact zero is +0.0. */
    public double value() {
        FixedPointSum total = new FixedPointSum();
        addTo(total);
        return total.round();
    }

    @Override
    public String toString() {
        return Double.toString(value());
    }

    /** Lays the sums' words end to end, lets all PEs' be added in place, and rounds each total. */
    static double[] totals(ExactSum[] sums, Consumer<long[]> addOverPes) {
        FixedPointSum total = new FixedPointSum();
        int width = total.words().length;
        long[] words = new long[Math.multiplyExact(sums.length, width)];
        for (int i = 0; i < sums.length; i++) {
            total.clear();
            Objects.requireNonNull(sums[i], "an element of sums").addTo(total);
            System.arraycopy(total.words(), 0, words, i * width, width);
        }
        addOverPes.accept(words);
        double[] totals = new double[sums.length];
        for (int i = 0; i < sums.length; i++) {
            System.arraycopy(words, i * width, total.words(), 0, width);
            totals[i] = total.round();
        }
        return totals;
    }

    void addTo(FixedPointSum total) {
        summer.addTo(total);
    }
}
