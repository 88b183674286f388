package org.jshmem.monitoring;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jshmem.monitoring.profile.PowerOfTwoHistogram;
import org.jspecify.annotations.Nullable;

/**
 * Numbered histograms that any number of threads add to, exactly, and mostly without an atomic instruction.
 *
 * <p>A thread's id picks a lane. The first thread to come owns that lane until it dies, and alone writes its cells. A
 * thread whose lane is taken adds atomically to one of a few common lanes. So memory is bounded however many virtual
 * threads come and go.
 *
 * <p>A cell holds two words per bucket: the count, and by how much the values exceeded the bucket's floor. The sizes of
 * scalars have a flat array instead, since there each load counts.
 */
final class ConcurrentHistograms {
    private static final int OWNED_LANES = 128;
    private static final int COMMON_LANES = 16;

    /** 1, 2, 4 and 8 bytes. */
    private static final int WIDTHS = 4;

    /** Keeps other threads' cells out of the cache line. */
    private static final int PADDING = 8;

    private static final VarHandle WORDS = MethodHandles.arrayElementVarHandle(long[].class);
    private static final VarHandle CELLS = MethodHandles.arrayElementVarHandle(long[][].class);
    private static final VarHandle LANES = MethodHandles.arrayElementVarHandle(ThreadCounts[].class);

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
    private final @Nullable ThreadCounts[] lanes = new ThreadCounts[OWNED_LANES + COMMON_LANES];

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
        ThreadCounts lane = lanes[(int) thread.threadId() & (OWNED_LANES - 1)];
        if (lane != null && lane.owner == thread) {
            long[] cell = lane.cells[slot];
            if (cell != null && at + PADDING < cell.length) {
                addAsOwner(cell, at, excess);
                return;
            }
        }
        addSlowly(thread, slot, at, excess);
    }

    /** The same for a value of 1, 2, 4 or 8. It is small enough to inline into a program's loop. */
    @SuppressWarnings("ReferenceEquality")
    void addWidth(int slot, int width) {
        Thread thread = Thread.currentThread();
        int at = PADDING + slot * WIDTHS + Integer.numberOfTrailingZeros(width);
        ThreadCounts lane = lanes[(int) thread.threadId() & (OWNED_LANES - 1)];
        if (lane != null && lane.owner == thread) {
            lane.widths[at]++;
        } else {
            addWidthSlowly(thread, at);
        }
    }

    /** Includes every add that happened before the call. */
    PowerOfTwoHistogram read(int slot) {
        PowerOfTwoHistogram sum = PowerOfTwoHistogram.EMPTY;
        for (int i = 0; i < lanes.length; i++) {
            ThreadCounts lane = (ThreadCounts) LANES.getAcquire(lanes, i);
            if (lane != null) {
                sum = sum.plus(read(lane, slot));
            }
        }
        return sum;
    }

    private static PowerOfTwoHistogram read(ThreadCounts lane, int slot) {
        long[] cell = (long[]) CELLS.getAcquire(lane.cells, slot);
        PowerOfTwoHistogram sum = cell == null ? PowerOfTwoHistogram.EMPTY : histogram(cell);
        for (int log = 0; log < WIDTHS; log++) {
            long count = (long) WORDS.getOpaque(lane.widths, PADDING + slot * WIDTHS + log);
            if (count > 0) {
                sum = sum.plus(PowerOfTwoHistogram.of(count, 1 << log));
            }
        }
        return sum;
    }

    private void addWidthSlowly(Thread thread, int at) {
        ThreadCounts lane = lane((int) thread.threadId() & (OWNED_LANES - 1));
        if (lane.isFree() && lane.claim(thread)) {
            lane.widths[at]++;
        } else {
            WORDS.getAndAdd(commonLane(thread).widths, at, 1L);
        }
    }

    private ThreadCounts commonLane(Thread thread) {
        return lane(OWNED_LANES + ((int) thread.threadId() & (COMMON_LANES - 1)));
    }

    private static void addAsOwner(long[] cell, int at, long excess) {
        WORDS.setOpaque(cell, at, cell[at] + 1);
        if (excess != 0) {
            WORDS.setOpaque(cell, at + 1, cell[at + 1] + excess);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void addSlowly(Thread thread, int slot, int at, long excess) {
        ThreadCounts lane = lane((int) thread.threadId() & (OWNED_LANES - 1));
        if (lane.owner == thread || (lane.isFree() && lane.claim(thread))) {
            addAsOwner(ownedCell(lane, slot, at), at, excess);
            return;
        }
        long[] cell = commonCell(commonLane(thread), slot);
        WORDS.getAndAdd(cell, at, 1L);
        if (excess != 0) {
            WORDS.getAndAdd(cell, at + 1, excess);
        }
    }

    private ThreadCounts lane(int index) {
        ThreadCounts lane = (ThreadCounts) LANES.getAcquire(lanes, index);
        if (lane == null) {
            LANES.compareAndSet(lanes, index, null, new ThreadCounts(slots));
            lane = (ThreadCounts) LANES.getVolatile(lanes, index);
        }
        return lane;
    }

    /** An owned cell reaches only as far as its largest value, which keeps 256 PEs in one JVM small. */
    private static long[] ownedCell(ThreadCounts lane, int slot, int at) {
        long[] cell = lane.cells[slot];
        if (cell != null && at + PADDING < cell.length) {
            return cell;
        }
        long[] longer = new long[at + 2 + PADDING];
        if (cell != null) {
            System.arraycopy(cell, 0, longer, 0, cell.length);
        }
        CELLS.setRelease(lane.cells, slot, longer);
        return longer;
    }

    private static long[] commonCell(ThreadCounts lane, int slot) {
        long[] cell = (long[]) CELLS.getAcquire(lane.cells, slot);
        if (cell == null) {
            CELLS.compareAndSet(lane.cells, slot, null, new long[2 * PowerOfTwoHistogram.BUCKETS + PADDING]);
            cell = (long[]) CELLS.getVolatile(lane.cells, slot);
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
