package org.jshmem.samples;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Locale;
import org.jshmem.ProgramArguments;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.SymmetricIntArray;

/**
 * Sorts random integers across the PEs, as the ISx benchmark does. Each PE owns a range of values. It reserves room at
 * each owner with an atomic add, puts that owner's keys there, and sorts by counting what it has received.
 */
public final class BucketSort {
    private static final int RANGE_BITS = 16;
    private static final int RANGE = 1 << RANGE_BITS;
    // With many buckets per PE, its keys arrive nearly in order, and the last pass stays in the cache.
    private static final int BUCKET_BITS = 10;
    private static final int BUCKETS_PER_PE = RANGE >> BUCKET_BITS;

    private final Shmem shmem;
    private final int[] keys;
    private final int[] outbox;
    private final SymmetricIntArray inbox;
    private final SymmetricIntArray filled;
    private final int[] sorted;
    private final int[] bucketEnds;
    private final int[] valueEnds = new int[RANGE];

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            ProgramArguments arguments = new ProgramArguments(args, "sort [KEYS_PER_PE [REPEATS]]");
            new BucketSort(shmem, arguments.getInt(0, 1_000_000, 1, 1_000_000_000))
                    .run(arguments.getInt(1, 60, 1, 1_000_000));
        });
    }

    private BucketSort(Shmem shmem, int count) {
        this.shmem = shmem;
        int room = count + count / 8 + 1000; // far more than chance gives one PE
        keys = new int[count];
        outbox = new int[count];
        inbox = shmem.mallocInt(room);
        filled = shmem.mallocInt(1);
        sorted = new int[room];
        bucketEnds = new int[Integer.highestOneBit(2 * BUCKETS_PER_PE * shmem.nPes() - 1)];
        long x = 0x9E3779B97F4A7C15L * (shmem.myPe() + 1);
        for (int i = 0; i < count; i++) {
            x ^= x << 13;
            x ^= x >>> 7;
            x ^= x << 17;
            keys[i] = (int) ((x >>> 1) % ((long) RANGE * shmem.nPes()));
        }
    }

    private void run(int repeats) {
        int timed = Math.ceilDiv(repeats, 2); // the first half warms the JIT up
        long start = 0;
        int count = 0;
        for (int repeat = 0; repeat < repeats; repeat++) {
            filled.setLocal(0, 0);
            shmem.barrierAll();
            if (repeat == repeats - timed) {
                start = System.nanoTime();
            }
            count = sort();
        }
        shmem.barrierAll();
        double micros = (System.nanoTime() - start) / 1e3;

        check(count);
        if (shmem.myPe() == 0) {
            long total = (long) keys.length * shmem.nPes();
            IO.println(String.format(
                    Locale.ROOT,
                    "sort: %d keys, %d times on %d PEs, correct, %.1f Mkeys/s",
                    total,
                    repeats,
                    shmem.nPes(),
                    (double) total * timed / micros));
        }
    }

    /** Returns how many keys this PE ends up with. */
    private int sort() {
        fillBuckets(keys, bucketEnds, outbox);
        for (int turn = 0; turn < shmem.nPes(); turn++) {
            int owner = (shmem.myPe() + turn) % shmem.nPes();
            int from = owner == 0 ? 0 : bucketEnds[owner * BUCKETS_PER_PE - 1];
            int count = bucketEnds[(owner + 1) * BUCKETS_PER_PE - 1] - from;
            inbox.put(filled.atomicFetchAdd(0, count, owner), outbox, from, count, owner);
        }
        shmem.barrierAll();
        int count = filled.getLocal(0);
        sortByCounting(inbox.localSegment(), count, valueEnds, sorted);
        return count;
    }

    /** The length of {@code ends} is a power of two, so the mask changes no index, but saves the JIT a range check. */
    private static void fillBuckets(int[] in, int[] ends, int[] out) {
        Arrays.fill(ends, 0);
        for (int key : in) {
            ends[(key >> BUCKET_BITS) & (ends.length - 1)]++;
        }
        countsToStarts(ends);
        for (int i = 1; i < in.length; i += 2) {
            placeTwo(in[i - 1], in[i], BUCKET_BITS, ends, out);
        }
        if (in.length % 2 == 1) {
            int key = in[in.length - 1];
            out[ends[key >> BUCKET_BITS]++] = key;
        }
    }

    private static void sortByCounting(MemorySegment in, int count, int[] ends, int[] out) {
        Arrays.fill(ends, 0);
        for (int i = 0; i < count; i++) {
            ends[in.getAtIndex(JAVA_INT, i) & (ends.length - 1)]++;
        }
        countsToStarts(ends);
        for (int i = 1; i < count; i += 2) {
            placeTwo(in.getAtIndex(JAVA_INT, i - 1), in.getAtIndex(JAVA_INT, i), 0, ends, out);
        }
        if (count % 2 == 1) {
            int key = in.getAtIndex(JAVA_INT, count - 1);
            out[ends[key & (ends.length - 1)]++] = key;
        }
    }

    /** Finds both places before it stores either key. The JIT cannot, since the arrays might be one and the same. */
    private static void placeTwo(int a, int b, int shift, int[] ends, int[] out) {
        int first = ends[(a >> shift) & (ends.length - 1)]++;
        int second = ends[(b >> shift) & (ends.length - 1)]++;
        out[first] = a;
        out[second] = b;
    }

    private static void countsToStarts(int[] counts) {
        int start = 0;
        for (int i = 0; i < counts.length; i++) {
            int count = counts[i];
            counts[i] = start;
            start += count;
        }
    }

    /** Each PE's keys ascend and lie in its range, and together they are the keys that went in. */
    private void check(int count) {
        long balance = 0;
        for (int key : keys) {
            balance += (key + 1L) * (key + 1L);
        }
        for (int i = 0; i < count; i++) {
            if (sorted[i] >> RANGE_BITS != shmem.myPe() || (i > 0 && sorted[i - 1] > sorted[i])) {
                throw new IllegalStateException("wrong answer: key " + sorted[i] + " is out of place");
            }
            balance -= (sorted[i] + 1L) * (sorted[i] + 1L);
        }
        if (shmem.world().reduce(ReduceOp.SUM, balance) != 0) {
            throw new IllegalStateException("wrong answer: keys were lost or changed");
        }
    }
}
