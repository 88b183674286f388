package org.jshmem.sort;

import java.util.stream.IntStream;

/** Which buckets each PE gets in each round. A PE gets every bucket that overlaps its share of the sorted whole. */
final class BucketPlan {
    /** About how much a PE receives at a time. */
    private static final long ROUND_BYTES = 16 << 20;

    /** Where each bucket starts in the sorted whole, and then its length. */
    private final long[] starts;

    private final int pes;

    /** For each PE, the first bucket of each of its rounds, and then the bucket after its last. */
    private final int[][] firstBuckets;

    private int rounds;

    /** Takes each bucket's count of items and of bytes, on all PEs together. */
    BucketPlan(long[] counts, long[] bytes, int pes) {
        this.pes = pes;
        this.starts = new long[counts.length + 1];
        for (int bucket = 0; bucket < counts.length; bucket++) {
            starts[bucket + 1] = starts[bucket] + counts[bucket];
        }
        this.firstBuckets = new int[pes][];
        int first = 0;
        for (int pe = 0; pe < pes; pe++) {
            while (first < counts.length && starts[first + 1] <= shareStart(pe)) {
                first++;
            }
            firstBuckets[pe] = cutIntoRounds(first, shareStart(pe + 1), bytes);
            rounds = Math.max(rounds, firstBuckets[pe].length - 1);
        }
    }

    int rounds() {
        return rounds;
    }

    /** A round's buckets end where the next round's begin. */
    int firstBucket(int pe, int round) {
        return firstBuckets[pe][Math.min(round, firstBuckets[pe].length - 1)];
    }

    long start(int bucket) {
        return starts[bucket];
    }

    long shareStart(int pe) {
        long total = starts[starts.length - 1];
        return pe * (total / pes) + Math.min(pe, total % pes);
    }

    private int[] cutIntoRounds(int first, long shareEnd, long[] bytes) {
        IntStream.Builder firsts = IntStream.builder();
        int bucket = first;
        for (long inRound = ROUND_BYTES; starts[bucket] < shareEnd; inRound += bytes[bucket++]) {
            if (inRound >= ROUND_BYTES) {
                firsts.add(bucket);
                inRound = 0;
            }
        }
        return firsts.add(bucket).build().toArray();
    }
}
