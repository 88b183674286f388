package org.jshmem.samples;

import java.util.Arrays;
import java.util.Locale;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.SymmetricIntArray;

/**
 * Sorts random integers across the PEs, as the ISx benchmark does. Each PE owns a range of values. It reserves room at
 * each owner with an atomic add, puts that owner's keys there, and sorts by counting what it has received.
 */
public final class BucketSort {
    private static final String USAGE = "sort [KEYS_PER_PE [REPEATS]]";
    private static final int RANGE_BITS = 16;
    private static final int RANGE = 1 << RANGE_BITS;

    private final Shmem shmem;
    private final int[] keys;
    private final int[] outbox;
    private final SymmetricIntArray inbox;
    private final SymmetricIntArray filled;
    private final int[] received;
    private final int[] sorted;
    private final int[] byOwner;
    private final int[] byValue = new int[RANGE];

    public static void main(String[] args) {
        Shmem.run(shmem -> new BucketSort(shmem, argument(args, 0, 1_000_000, 1, 1_000_000_000))
                .run(argument(args, 1, 40, 1, 1_000_000)));
    }

    private BucketSort(Shmem shmem, int count) {
        this.shmem = shmem;
        int room = count + count / 8 + 1000; // far more than chance gives one PE
        keys = new int[count];
        outbox = new int[count];
        inbox = shmem.mallocInt(room);
        filled = shmem.mallocInt(1);
        received = new int[room];
        sorted = new int[room];
        byOwner = new int[shmem.nPes()];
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
                    total, repeats, shmem.nPes(), (double) total * timed / micros));
        }
    }

    /** Returns how many keys this PE ends up with. */
    private int sort() {
        countingSort(keys, keys.length, RANGE_BITS, -1, byOwner, outbox);
        for (int turn = 0; turn < shmem.nPes(); turn++) {
            int owner = (shmem.myPe() + turn) % shmem.nPes();
            int from = owner == 0 ? 0 : byOwner[owner - 1];
            int count = byOwner[owner] - from;
            inbox.put(filled.atomicFetchAdd(0, count, owner), outbox, from, count, owner);
        }
        shmem.barrierAll();
        int count = filled.getLocal(0);
        inbox.getLocal(0, received, 0, count);
        countingSort(received, count, 0, RANGE - 1, byValue, sorted);
        return count;
    }

    /** Orders keys by the digit {@code key >> shift & mask}, and leaves in {@code ends} where each digit's run ends. */
    private static void countingSort(int[] in, int count, int shift, int mask, int[] ends, int[] out) {
        Arrays.fill(ends, 0);
        for (int i = 0; i < count; i++) {
            ends[(in[i] >> shift) & mask]++;
        }
        int begin = 0;
        for (int digit = 0; digit < ends.length; digit++) {
            int run = ends[digit];
            ends[digit] = begin;
            begin += run;
        }
        for (int i = 0; i < count; i++) {
            int key = in[i];
            out[ends[(key >> shift) & mask]++] = key;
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

    private static int argument(String[] args, int i, int fallback, int min, int max) {
        String text = i < args.length ? args[i] : Integer.toString(fallback);
        long value = text.matches("\\d{1,18}") ? Long.parseLong(text) : -1;
        if (args.length > 2 || value < min || value > max) {
            String flaw = args.length > 2 ? "too many arguments" : text + " is not a whole number from " + min + " to " + max;
            throw new IllegalArgumentException(flaw + ". Usage: " + USAGE);
        }
        return (int) value;
    }
}
