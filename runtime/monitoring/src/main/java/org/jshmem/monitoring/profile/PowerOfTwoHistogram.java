package org.jshmem.monitoring.profile;

import java.util.Arrays;

/**
 * How many values fell in each power-of-two bucket, and their sum. As in Open MPI, bucket 0 holds zeros and bucket k
 * holds 2^(k-1) to 2^k - 1. The values are sizes in bytes or times in nanoseconds. Immutable.
 */
public final class PowerOfTwoHistogram {
    public static final int BUCKETS = Long.SIZE;
    public static final PowerOfTwoHistogram EMPTY = new PowerOfTwoHistogram(new long[0]);

    /** A count and a sum for each bucket, up to the last that is not empty. */
    private final long[] pairs;

    private PowerOfTwoHistogram(long[] pairs) {
        this.pairs = pairs;
    }

    /** Copies a count and a sum for each bucket. */
    public static PowerOfTwoHistogram ofPairs(long[] pairs) {
        int length = pairs.length;
        while (length > 0 && pairs[length - 2] == 0) {
            length -= 2;
        }
        return length == 0 ? EMPTY : new PowerOfTwoHistogram(Arrays.copyOf(pairs, length));
    }

    /** The same value, several times. */
    public static PowerOfTwoHistogram of(long count, long value) {
        long[] pairs = new long[2 * bucketOf(value) + 2];
        pairs[pairs.length - 2] = count;
        pairs[pairs.length - 1] = count * value;
        return ofPairs(pairs);
    }

    public static int bucketOf(long value) {
        return Long.SIZE - Long.numberOfLeadingZeros(value);
    }

    /** The smallest value of a bucket. */
    public static long floorOf(int bucket) {
        return bucket == 0 ? 0 : 1L << (bucket - 1);
    }

    /** All buckets from this one on are empty. */
    public int limit() {
        return pairs.length / 2;
    }

    public long count(int bucket) {
        return bucket < limit() ? pairs[2 * bucket] : 0;
    }

    public long sum(int bucket) {
        return bucket < limit() ? pairs[2 * bucket + 1] : 0;
    }

    public long count() {
        return total(0);
    }

    public long sum() {
        return total(1);
    }

    public boolean isEmpty() {
        return pairs.length == 0;
    }

    public PowerOfTwoHistogram plus(PowerOfTwoHistogram other) {
        if (other.pairs.length > pairs.length) {
            return other.plus(this);
        }
        if (other.isEmpty()) {
            return this;
        }
        long[] both = pairs.clone();
        for (int i = 0; i < other.pairs.length; i++) {
            both[i] += other.pairs[i];
        }
        return new PowerOfTwoHistogram(both);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof PowerOfTwoHistogram histogram && Arrays.equals(pairs, histogram.pairs);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(pairs);
    }

    @Override
    public String toString() {
        return "Histogram" + Arrays.toString(pairs);
    }

    private long total(int first) {
        long total = 0;
        for (int i = first; i < pairs.length; i += 2) {
            total += pairs[i];
        }
        return total;
    }
}
