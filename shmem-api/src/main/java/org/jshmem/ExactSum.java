package org.jshmem;

import java.util.Objects;
import java.util.function.Consumer;
import org.jshmem.sum.BlockSummer;
import org.jshmem.sum.FixedPointSum;
import org.jshmem.values.ExactSumCodec;
import org.jspecify.annotations.Nullable;

/**
 * A sum of doubles that is rounded only once, when it is read. So its bits do not depend on the order of the values,
 * or on how they are shared out among sums and PEs. OpenSHMEM has no counterpart.
 *
 * <p>No partial sum overflows: the result is infinite only if the exact sum is too large for a double, or a value was
 * infinite. Infinities of both signs, or any NaN, give NaN. Several threads may add to one sum at once, as those
 * of a parallel stream do, though all but the first take a lock. Reading it changes nothing, and is exact once they are done.
 * It is a {@linkplain Team value type}, so it can be sent, saved or returned by a task, with no rounding.
 */
public final class ExactSum {
    static {
        ExactSumCodec.register(new ExactSumCodec(ExactSum::new, sum -> ((ExactSum) sum).whole()));
    }

    private static final long NO_THREAD = 0;

    /** What the first thread to add has added. It takes no lock. */
    private final BlockSummer summer = new BlockSummer();

    /** Set under the lock. A thread only compares it with its own id, so a stale value does no harm. */
    private long firstThread = NO_THREAD;

    /** What all other threads have added, under the lock. */
    private volatile @Nullable BlockSummer shared;

    /** Starts at zero. */
    public ExactSum() {}

    /**
     * Adds one value.
     *
     * @param value any double
     */
    public void add(double value) {
        if (isFirstThread()) {
            summer.add(value);
        } else {
            synchronized (summer) {
                summerUnderLock().add(value);
            }
        }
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
        addRange(values, index, null, 0, count);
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
        addRange(x, xIndex, y, yIndex, count);
    }

    /**
     * Adds another sum, unrounded.
     *
     * @param other which stays as it is, unless it is this sum
     */
    public void add(ExactSum other) {
        BlockSummer addend = Objects.requireNonNull(other, "other").whole();
        synchronized (summer) {
            summerUnderLock().add(addend);
        }
    }

    /** Sets this sum to zero, so that a loop can reuse it and allocate nothing. */
    public void clear() {
        summer.clear();
        firstThread = NO_THREAD;
        shared = null;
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
        whole().addTo(total);
    }

    private void addRange(double[] x, int xIndex, double @Nullable [] y, int yIndex, int count) {
        if (isFirstThread()) {
            summer.add(x, xIndex, y, yIndex, count);
        } else {
            synchronized (summer) {
                summerUnderLock().add(x, xIndex, y, yIndex, count);
            }
        }
    }

    private boolean isFirstThread() {
        return firstThread == Thread.currentThread().threadId();
    }

    private BlockSummer summerUnderLock() {
        if (firstThread == NO_THREAD) {
            firstThread = Thread.currentThread().threadId();
        }
        if (isFirstThread()) {
            return summer;
        }
        BlockSummer others = Objects.requireNonNullElseGet(shared, BlockSummer::new);
        shared = others;
        return others;
    }

    /** What all threads have added. It is a copy only if there were several. */
    private BlockSummer whole() {
        BlockSummer others = shared;
        if (others == null) {
            return summer;
        }
        BlockSummer both = new BlockSummer();
        both.add(summer);
        both.add(others);
        return both;
    }
}
