package org.jshmem.monitoring;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jshmem.monitoring.profile.PowerOfTwoHistogram;
import org.jspecify.annotations.Nullable;

/**
 * Numbered histograms that any number of threads add to, exactly, and mostly without an atomic instruction.
 *
 * <p>A thread's id picks a stripe. The first thread to come owns that stripe until it dies, and alone writes its cells. A
 * thread whose stripe is taken adds atomically to one of a few common stripes. So memory is bounded however many virtual
 * threads come and go.
 *
 * <p>A cell holds two words per bucket: the count, and by how much the values exceeded the bucket's floor. The sizes of
 * scalars have a flat array instead, since there each load counts.
 */
final class ConcurrentHistograms {
    private static final int OWNED_STRIPES = 128;
    private static final int COMMON_STRIPES = 16;

    /** 1, 2, 4 and 8 bytes. */
    private static final int WIDTHS = 4;

    /** Keeps other threads' cells out of the cache line. */
    private static final int PADDING = 8;

    private static final VarHandle WORDS = MethodHandles.arrayElementVarHandle(long[].class);
    private static final VarHandle CELLS = MethodHandles.arrayElementVarHandle(long[][].class);
    private static final VarHandle STRIPES = MethodHandles.arrayElementVarHandle(ThreadCounts[].class);

    private static final class ThreadCounts {
        final long[] @Nullable [] cells;
        final long[] widths;
        volatile @Nullable Thread owner;

        ThreadCounts(int slots) {
            cells = new long[slots][];
            widths = new long[PADDING + slots * WIDTHS + PADDING];
        }

        /** A thread that is seen to be dead has published all that it wrote. */
        boolean isFree() {
            Thread thread = owner;
            return thread == null || !thread.isAlive();
        }

        synchronized boolean claim(Thread thread) {
            if (isFree()) {
                owner = thread;
                return true;
            }
            return false;
        }
    }

    private final int slots;
    private final @Nullable ThreadCounts[] stripes = new ThreadCounts[OWNED_STRIPES + COMMON_STRIPES];

    ConcurrentHistograms(int slots) {
        this.slots = slots;
    }

    /** Adds a value, which is not negative, to one histogram. */
    @SuppressWarnings("ReferenceEquality")
    void add(int slot, long value) {
        Thread thread = Thread.currentThread();
        int at = 2 * PowerOfTwoHistogram.bucketOf(value);
        long excess = value - Long.highestOneBit(value);
        // A stale null only leads to the slow path.
        ThreadCounts stripe = stripes[(int) thread.threadId() & (OWNED_STRIPES - 1)];
        if (stripe != null && stripe.owner == thread) {
            long[] cell = stripe.cells[slot];
            if (cell != null && at + PADDING < cell.length) {
                addAsOwner(cell, at, 1, excess);
                return;
            }
        }
        addSlowly(thread, slot, at, 1, excess);
    }

    /** Adds one or more values of which only the sum is known. They all go to the bucket of their mean. */
    void addSeveral(int slot, long count, long sum) {
        long mean = sum / count;
        addSlowly(
                Thread.currentThread(),
                slot,
                2 * PowerOfTwoHistogram.bucketOf(mean),
                count,
                sum - count * Long.highestOneBit(mean));
    }

    /** The same for a value of 1, 2, 4 or 8. It is small enough to inline into a program's loop. */
    @SuppressWarnings("ReferenceEquality")
    void addWidth(int slot, int width) {
        Thread thread = Thread.currentThread();
        int at = PADDING + slot * WIDTHS + Integer.numberOfTrailingZeros(width);
        ThreadCounts stripe = stripes[(int) thread.threadId() & (OWNED_STRIPES - 1)];
        if (stripe != null && stripe.owner == thread) {
            stripe.widths[at]++;
        } else {
            addWidthSlowly(thread, at);
        }
    }

    /** Includes every add that happened before the call. */
    PowerOfTwoHistogram read(int slot) {
        PowerOfTwoHistogram sum = PowerOfTwoHistogram.EMPTY;
        for (int i = 0; i < stripes.length; i++) {
            ThreadCounts stripe = (ThreadCounts) STRIPES.getAcquire(stripes, i);
            if (stripe != null) {
                sum = sum.plus(read(stripe, slot));
            }
        }
        return sum;
    }

    private static PowerOfTwoHistogram read(ThreadCounts stripe, int slot) {
        long[] cell = (long[]) CELLS.getAcquire(stripe.cells, slot);
        PowerOfTwoHistogram sum = cell == null ? PowerOfTwoHistogram.EMPTY : histogram(cell);
        for (int log = 0; log < WIDTHS; log++) {
            long count = (long) WORDS.getOpaque(stripe.widths, PADDING + slot * WIDTHS + log);
            if (count > 0) {
                sum = sum.plus(PowerOfTwoHistogram.of(count, 1 << log));
            }
        }
        return sum;
    }

    private void addWidthSlowly(Thread thread, int at) {
        ThreadCounts stripe = stripe((int) thread.threadId() & (OWNED_STRIPES - 1));
        if (stripe.isFree() && stripe.claim(thread)) {
            stripe.widths[at]++;
        } else {
            WORDS.getAndAdd(commonLane(thread).widths, at, 1L);
        }
    }

    private ThreadCounts commonLane(Thread thread) {
        return stripe(OWNED_STRIPES + ((int) thread.threadId() & (COMMON_STRIPES - 1)));
    }

    private static void addAsOwner(long[] cell, int at, long count, long excess) {
        WORDS.setOpaque(cell, at, cell[at] + count);
        if (excess != 0) {
            WORDS.setOpaque(cell, at + 1, cell[at + 1] + excess);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void addSlowly(Thread thread, int slot, int at, long count, long excess) {
        ThreadCounts stripe = stripe((int) thread.threadId() & (OWNED_STRIPES - 1));
        if (stripe.owner == thread || (stripe.isFree() && stripe.claim(thread))) {
            addAsOwner(ownedCell(stripe, slot, at), at, count, excess);
            return;
        }
        long[] cell = commonCell(commonLane(thread), slot);
        WORDS.getAndAdd(cell, at, count);
        if (excess != 0) {
            WORDS.getAndAdd(cell, at + 1, excess);
        }
    }

    private ThreadCounts stripe(int index) {
        ThreadCounts stripe = (ThreadCounts) STRIPES.getAcquire(stripes, index);
        if (stripe == null) {
            STRIPES.compareAndSet(stripes, index, null, new ThreadCounts(slots));
            stripe = (ThreadCounts) STRIPES.getVolatile(stripes, index);
        }
        return stripe;
    }

    /** An owned cell reaches only as far as its largest value, which keeps 256 PEs in one JVM small. */
    private static long[] ownedCell(ThreadCounts stripe, int slot, int at) {
        long[] cell = stripe.cells[slot];
        if (cell != null && at + PADDING < cell.length) {
            return cell;
        }
        long[] longer = new long[at + 2 + PADDING];
        if (cell != null) {
            System.arraycopy(cell, 0, longer, 0, cell.length);
        }
        CELLS.setRelease(stripe.cells, slot, longer);
        return longer;
    }

    private static long[] commonCell(ThreadCounts stripe, int slot) {
        long[] cell = (long[]) CELLS.getAcquire(stripe.cells, slot);
        if (cell == null) {
            CELLS.compareAndSet(stripe.cells, slot, null, new long[2 * PowerOfTwoHistogram.BUCKETS + PADDING]);
            cell = (long[]) CELLS.getVolatile(stripe.cells, slot);
        }
        return cell;
    }

    private static PowerOfTwoHistogram histogram(long[] cell) {
        long[] pairs = new long[cell.length - PADDING];
        for (int at = 0; at < pairs.length; at += 2) {
            pairs[at] = (long) WORDS.getOpaque(cell, at);
            pairs[at + 1] = pairs[at] * PowerOfTwoHistogram.floorOf(at / 2) + (long) WORDS.getOpaque(cell, at + 1);
        }
        return PowerOfTwoHistogram.ofPairs(pairs);
    }
}
