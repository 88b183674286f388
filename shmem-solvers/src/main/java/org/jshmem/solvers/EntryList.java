package org.jshmem.solvers;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Entries of a matrix, in chunks, so that the list grows without copying and can be let go of as it is used.
 *
 * <pre>
 * an entry:                          | row, column | value |
 * one of a matrix too large for that: | row | column | value |
 * </pre>
 */
final class EntryList {
    private static final int CHUNK_BITS = 12;
    private static final int CHUNK_ENTRIES = 1 << CHUNK_BITS;
    private static final int INSERTION_SORT_ENTRIES = 12;
    private static final long[] NO_WORDS = {};

    final long rows;
    final long columns;

    /** The words of one entry. */
    final int width;

    private final boolean wide;
    private long[][] chunks = {};
    private long size;

    EntryList(long rows, long columns) {
        this.rows = rows;
        this.columns = columns;
        this.wide = Math.max(rows, columns) > Integer.MAX_VALUE;
        this.width = wide ? 3 : 2;
    }

    long size() {
        return size;
    }

    long row(long n) {
        return wide ? word(n, 0) : word(n, 0) >> Integer.SIZE;
    }

    long column(long n) {
        return wide ? word(n, 1) : (int) word(n, 0);
    }

    double value(long n) {
        return Double.longBitsToDouble(word(n, width - 1));
    }

    void add(long row, long column, double value) {
        set(size, row, column, value);
    }

    /** The list grows to include that position. All NaNs become one, which a file can hold. */
    void set(long n, long row, long column, double value) {
        long[] chunk = chunkToWrite(n);
        int at = offset(n);
        chunk[at] = wide ? row : row << Integer.SIZE | column;
        if (wide) {
            chunk[at + 1] = column;
        }
        chunk[at + width - 1] = Double.doubleToLongBits(value);
    }

    void copyTo(long from, long to, long[] words, int at) {
        for (long n = from; n < to; n++) {
            for (int word = 0; word < width; word++) {
                words[at++] = word(n, word);
            }
        }
    }

    /** Sets the entries from position n on to the rest of the words, and returns the position after them. */
    long copyFrom(long[] words, int at, long n) {
        for (; at < words.length; n++) {
            long[] chunk = chunkToWrite(n);
            for (int word = 0; word < width; word++) {
                chunk[offset(n) + word] = words[at++];
            }
        }
        return n;
    }

    /** Lets go of the chunks that lie wholly in a part which will not be read again. */
    void release(long from, long to) {
        for (long chunk = Math.ceilDiv(from, CHUNK_ENTRIES); chunk < to >> CHUNK_BITS; chunk++) {
            chunks[(int) chunk] = NO_WORDS;
        }
    }

    /** The same for a reader that goes from the start, and has just read the entries between two positions. */
    void releaseRead(long from, long to) {
        release(from & -CHUNK_ENTRIES, to);
    }

    void truncate(long length) {
        release(length, (long) chunks.length << CHUNK_BITS);
        size = length;
    }

    void clear() {
        truncate(0);
    }

    /** Whether an entry's place comes before a place, or after it, by the sign. */
    int compare(long n, long row, long column) {
        return row(n) != row ? Long.compare(row(n), row) : Long.compare(column(n), column);
    }

    /** In a sorted list, how many entries come before a place. */
    long countBefore(long row, long column) {
        long low = 0;
        for (long high = size; low < high; ) {
            long middle = (low + high) >>> 1;
            if (compare(middle, row, column) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Sorts by row and then by column, in place. */
    void sort() {
        for (long n = 1; n < size; n++) {
            if (compare(n - 1, row(n), column(n)) > 0) {
                quicksort(0, size - 1);
                return;
            }
        }
    }

    private void quicksort(long first, long last) {
        while (last - first >= INSERTION_SORT_ENTRIES) {
            long pivot = ThreadLocalRandom.current().nextLong(first, last + 1);
            long row = row(pivot);
            long column = column(pivot);
            long low = first;
            long high = last;
            while (low <= high) {
                while (compare(low, row, column) < 0) {
                    low++;
                }
                while (compare(high, row, column) > 0) {
                    high--;
                }
                if (low <= high) {
                    swap(low++, high--);
                }
            }
            quicksort(first, high);
            first = low;
        }
        for (long next = first + 1; next <= last; next++) {
            for (long n = next; n > first && compare(n - 1, row(n), column(n)) > 0; n--) {
                swap(n - 1, n);
            }
        }
    }

    private void swap(long m, long n) {
        long[] first = chunks[(int) (m >> CHUNK_BITS)];
        long[] second = chunks[(int) (n >> CHUNK_BITS)];
        for (int word = 0; word < width; word++) {
            long kept = first[offset(m) + word];
            first[offset(m) + word] = second[offset(n) + word];
            second[offset(n) + word] = kept;
        }
    }

    private long[] chunkToWrite(long n) {
        int chunk = Math.toIntExact(n >> CHUNK_BITS);
        if (chunk >= chunks.length) {
            int before = chunks.length;
            chunks = Arrays.copyOf(chunks, 2 * chunk + 1);
            Arrays.fill(chunks, before, chunks.length, NO_WORDS);
        }
        if (chunks[chunk].length == 0) {
            chunks[chunk] = new long[CHUNK_ENTRIES * width];
        }
        size = Math.max(size, n + 1);
        return chunks[chunk];
    }

    private long word(long n, int word) {
        return chunks[(int) (n >> CHUNK_BITS)][offset(n) + word];
    }

    private int offset(long n) {
        return ((int) n & (CHUNK_ENTRIES - 1)) * width;
    }
}
