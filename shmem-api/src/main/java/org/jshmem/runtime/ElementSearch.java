package org.jshmem.runtime;

import java.lang.reflect.Array;
import java.util.BitSet;
import java.util.concurrent.ThreadLocalRandom;
import org.jshmem.Compare;
import org.jshmem.spml.LocalBuffers;
import org.jshmem.spml.WordAccess;
import org.jspecify.annotations.Nullable;

/**
 * One look at the local elements of a short, int or long array. An element is compared with {@code values[i]} if there is
 * such a Java array, else with {@code value}, and is skipped if its bit is set in {@code excluded}.
 */
public final class ElementSearch {
    static final long NONE = -1;

    /** Searches in a row take up where the last one ended, for this many rounds of the array. */
    private static final long ROUNDS = 16;

    /** Three bits for each comparison, from the right in {@link Compare}'s order: it holds if greater, equal, less. */
    private static final int OUTCOMES = 0b011_001_110_100_101_010;

    private ElementSearch() {}

    public static boolean holds(Compare cmp, long element, long value, boolean unsigned) {
        boolean less = unsigned ? Long.compareUnsigned(element, value) < 0 : element < value;
        return ((OUTCOMES >> (3 * cmp.ordinal())) & (less ? 0b001 : element == value ? 0b010 : 0b100)) != 0;
    }

    static void check(ArrayRange array, @Nullable Object values, @Nullable BitSet excluded) {
        array.block.checkLive();
        if (values != null && Array.getLength(values) != array.length) {
            throw new IllegalArgumentException("values has " + Array.getLength(values) + " elements, but the array has "
                    + array.length + ". Give one value for each, or take a slice.");
        }
        if (excluded != null && excluded.length() > array.length) {
            throw new IndexOutOfBoundsException("excluded holds the index " + (excluded.length() - 1)
                    + ", which is out of bounds for length " + array.length);
        }
    }

    static boolean isEmpty(ArrayRange array, @Nullable BitSet excluded) {
        return array.length == (excluded == null ? 0 : excluded.cardinality());
    }

    /** The first element from an index on that does not match, or NONE. */
    static long firstMiss(
            ArrayRange array, long from, Compare cmp, long value, @Nullable Object values, @Nullable BitSet excluded) {
        for (long i = from; i < array.length; i++) {
            if (counts(i, excluded) && !matches(array, i, cmp, value, values)) {
                return i;
            }
        }
        return NONE;
    }

    /** Some matching element, or NONE. The cursor's races are harmless: any start gives a right answer. */
    static long any(ArrayRange array, Compare cmp, long value, @Nullable Object values, @Nullable BitSet excluded) {
        long length = array.length;
        if (length > 0 && array.searchesLeft <= 0) {
            // A cursor alone would starve elements when masks alternate, or each search is on a new slice.
            array.cursor = ThreadLocalRandom.current().nextLong(length);
            array.searchesLeft = ROUNDS * length;
        }
        long i = array.cursor;
        for (long seen = 0; seen < length; seen++, i++) {
            i = i < length ? i : 0;
            if (counts(i, excluded) && matches(array, i, cmp, value, values)) {
                array.cursor = i + 1;
                array.searchesLeft--;
                return i;
            }
        }
        return NONE;
    }

    /** Adds every matching element to a set. */
    static void some(
            ArrayRange array,
            Compare cmp,
            long value,
            @Nullable Object values,
            @Nullable BitSet excluded,
            BitSet found) {
        if (array.length > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("a BitSet cannot index " + array.length + " elements: take a slice");
        }
        for (int i = 0; i < array.length; i++) {
            if (counts(i, excluded) && matches(array, i, cmp, value, values)) {
                found.set(i);
            }
        }
    }

    static long wanted(ArrayRange array, long i, long value, @Nullable Object values) {
        return values == null ? value : LocalBuffers.load(values, i * array.width(), array.width());
    }

    private static boolean counts(long i, @Nullable BitSet excluded) {
        return excluded == null || i > Integer.MAX_VALUE || !excluded.get((int) i);
    }

    private static boolean matches(ArrayRange array, long i, Compare cmp, long value, @Nullable Object values) {
        int width = array.width();
        return holds(
                cmp,
                WordAccess.load(array.memory, array.offset + i * width, width),
                wanted(array, i, value, values),
                array.unsigned);
    }
}
