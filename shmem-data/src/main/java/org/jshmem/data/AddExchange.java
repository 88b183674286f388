package org.jshmem.data;

import java.util.Arrays;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;

/**
 * Carries the adds of a distributed array's {@code accumulate} to their owners, in rounds. In each, a PE sorts adds by
 * owner until a bucket is full, puts each bucket into its owner's inbox, and meets the other PEs. It then carries out
 * what it has been sent. The inbox has two halves, which rounds use in turn, so one meeting for each round is enough.
 *
 * <pre>
 * a bucket, in longs:   | length | longs for each add: 1 or 2 | add | add | ...
 * an add of 2 longs:    | offset in the owner's block | the value's bits |
 * an add of 1 long:     the value's bits in the high half, and the offset in the low half
 * </pre>
 *
 * A PE uses the short form if all its adds fit.
 *
 * @param <V> the Java array of the element type
 */
abstract class AddExchange<V> {
    /** How many adds of two longs are prefetched at a time. */
    private static final int RUN = 512;

    private static final int HEADER = 2;

    /** A block of more elements than this is unlikely to be in the cache. */
    private static final int CACHED_ELEMENTS = 1 << 17;

    // In longs: all buckets together, unless the PEs are very many; and the least of one bucket.
    private static final int ALL_BUCKETS = 1 << 17;
    private static final int MIN_BUCKET = 1 << 9;

    /** Larger buckets would push a round's data out of a core's cache, which costs more than the rounds that they save. */
    private static final int MAX_BUCKET = 1 << 13;

    private final BlockDistribution blocks;
    private final long[] buckets;

    /** Where each PE's bucket goes on. */
    private final int[] ends;

    private final Shmem shmem;
    private final int bucket;
    private final SymmetricLongArray inbox;
    private final long[] received;

    /** Whether the order of the adds matters. Those of all PEs but the first then wait until the last round is over. */
    private final boolean ordered;

    private final Backlog[] backlogs;

    /** Whether this PE's adds of the current call take one long each. */
    private boolean packed;

    /** One PE's adds that wait for their turn, as one array for each bucket. The arrays are used again. */
    private static final class Backlog {
        private long[][] pieces = {};
        private int count;

        long[] vacant(int length) {
            if (count == pieces.length) {
                pieces = Arrays.copyOf(pieces, 2 * count + 1);
            }
            if (pieces[count] == null || pieces[count].length < length) {
                pieces[count] = new long[length + length / 8];
            }
            return pieces[count++];
        }
    }

    /** Collective. */
    AddExchange(Shmem shmem, BlockDistribution blocks, boolean ordered) {
        int pes = shmem.nPes();
        this.shmem = shmem;
        this.blocks = blocks;
        this.ordered = ordered;
        this.bucket = Math.clamp(Integer.highestOneBit(ALL_BUCKETS / pes), MIN_BUCKET, MAX_BUCKET);
        this.inbox = shmem.mallocLong(2L * pes * bucket);
        this.buckets = new long[pes * bucket];
        this.received = new long[bucket];
        this.ends = new int[pes];
        this.backlogs = new Backlog[pes];
        Arrays.setAll(ends, pe -> pe * bucket + HEADER);
        Arrays.setAll(backlogs, _ -> new Backlog());
    }

    abstract boolean fitInInts(V values, int count);

    /** Calls {@link #append} until a bucket is full, and returns the next index to sort. */
    abstract int sort(long[] indices, V values, int from, int count);

    /** Carries out adds of one long each. The loop is short enough for many cache misses to overlap. */
    abstract void addPacked(long[] words, int from, int to);

    /** Reads the elements that adds of two longs name, since the loop that adds them overlaps fewer misses. */
    abstract void prefetchPairs(long[] words, int from, int to);

    abstract void addPairs(long[] words, int from, int to);

    /** Puts an add into its owner's bucket, and returns whether that is now full. */
    final boolean append(long i, long bits) {
        int pe = blocks.owner(i);
        int at = ends[pe];
        if (packed) {
            buckets[at++] = bits << Integer.SIZE | blocks.offset(i, pe);
        } else {
            buckets[at++] = blocks.offset(i, pe);
            buckets[at++] = bits;
        }
        ends[pe] = at;
        return isFull(at);
    }

    /** Collective. Other PEs may read the sums after the next barrier. */
    final void run(long[] indices, V values, int count) {
        packed = blocks.block <= 1L << Integer.SIZE && fitInInts(values, count);
        boolean more = true;
        for (int next = 0, half = 0; more; half ^= 1) {
            // Adds to this PE's own elements need no round, however many they are.
            boolean ownWasFull;
            do {
                next = sort(indices, values, next, count);
                ownWasFull = isFull(ends[shmem.myPe()]);
                takeOwn();
            } while (ownWasFull && !hasDueBucket());
            send(half);
            more = shmem.world().reduce(ReduceOp.MAX, next < count ? 1L : 0L) != 0;
            receive(half);
        }
        for (Backlog backlog : backlogs) {
            for (int k = 0; k < backlog.count; k++) {
                carryOut(backlog.pieces[k], 0);
            }
            backlog.count = 0;
        }
    }

    /** Collective. */
    final void free() {
        inbox.free();
    }

    private boolean hasDueBucket() {
        for (int pe = 0; pe < ends.length; pe++) {
            if (ends[pe] - pe * bucket > bucket / 2) {
                return true;
            }
        }
        return false;
    }

    private void takeOwn() {
        int pe = shmem.myPe();
        int length = close(pe);
        if (!mustWait(pe)) {
            carryOut(buckets, pe * bucket);
        } else if (length > HEADER) {
            System.arraycopy(buckets, pe * bucket, backlogs[pe].vacant(length), 0, length);
        }
    }

    private void send(int half) {
        for (int turn = 1; turn < ends.length; turn++) {
            int pe = (shmem.myPe() + turn) % ends.length;
            int length = close(pe);
            if (length > HEADER) {
                inbox.put(slot(half, shmem.myPe()), buckets, pe * bucket, length, pe);
            }
        }
        shmem.quiet();
    }

    private void receive(int half) {
        for (int pe = 0; pe < ends.length; pe++) {
            int length = (int) inbox.getLocal(slot(half, pe));
            if (length > 0) {
                inbox.getLocal(slot(half, pe), mustWait(pe) ? backlogs[pe].vacant(length) : received, 0, length);
                inbox.setLocal(slot(half, pe), 0);
                if (!mustWait(pe)) {
                    carryOut(received, 0);
                }
            }
        }
    }

    /** Writes a bucket's header and returns its length. The next sort starts the bucket afresh. */
    private int close(int pe) {
        int length = ends[pe] - pe * bucket;
        buckets[pe * bucket] = length;
        buckets[pe * bucket + 1] = packed ? 1 : 2;
        ends[pe] = pe * bucket + HEADER;
        return length;
    }

    /** Does the adds of the bucket that starts there. */
    private void carryOut(long[] words, int start) {
        int end = start + (int) words[start];
        if (words[start + 1] == 1) {
            addPacked(words, start + HEADER, end);
            return;
        }
        for (int from = start + HEADER; from < end; from += 2 * RUN) {
            int to = Math.min(end, from + 2 * RUN);
            if (blocks.block > CACHED_ELEMENTS) {
                prefetchPairs(words, from, to);
            }
            addPairs(words, from, to);
        }
    }

    private boolean isFull(int end) {
        return (end & (bucket - 1)) == 0;
    }

    private boolean mustWait(int sender) {
        return ordered && sender > 0;
    }

    private long slot(int half, int sender) {
        return ((long) half * ends.length + sender) * bucket;
    }
}
