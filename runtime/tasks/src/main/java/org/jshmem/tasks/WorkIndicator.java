package org.jshmem.tasks;

import static org.jshmem.tasks.FarmMemory.INDICATOR;

import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import org.jshmem.spml.AtomicOp;

/**
 * Tells a free PE where tasks wait, or that none is left, in a logarithmic number of messages. It is a tree with the PEs
 * as leaves, after the "scalable non-zero indicator" of Ellen, Lev, Luchangco and Moir.
 *
 * <p>A node is one word, with a count for each of its four children. A node whose counts are not all zero holds one unit
 * of its count in its parent, which it takes before it leaves zero and gives back afterwards. So most changes stay near
 * the leaves, a count may be too high for a moment but is never too low, and a zero at the root means that no task waits.
 * Since tasks are never added, that stays true, and whoever learns it marks the nodes below it as finished.
 */
final class WorkIndicator {
    /** No task waits anywhere, or ever will. */
    static final int NONE_LEFT = -1;

    /** The counts were changing: ask again. */
    static final int UNSURE = -2;

    private static final int CHILDREN = 4;
    private static final int COUNT_BITS = 15;
    private static final long COUNT_MASK = (1L << COUNT_BITS) - 1;
    private static final long FINISHED = Long.MIN_VALUE;

    private final FarmMemory memory;
    private final SplittableRandom random;
    private final int levels;

    WorkIndicator(FarmMemory memory) {
        this.memory = memory;
        this.random = new SplittableRandom(memory.rank);
        this.levels = Math.max(1, Math.ceilDiv(Integer.SIZE - Integer.numberOfLeadingZeros(memory.size - 1), 2));
    }

    /** Fills the nodes that this PE holds. All PEs do so, and meet, before any other use. */
    void start(IntPredicate hasWaitingTasks) {
        for (int level = 0; level < levels; level++) {
            if (holder(level, memory.rank) == memory.rank) {
                long counts = 0;
                int first = firstLeaf(level, memory.rank);
                for (int pe = first; pe < memory.size && pe - first < CHILDREN * leavesPerChild(level); pe++) {
                    counts |= hasWaitingTasks.test(pe) ? unit(level, pe) : 0;
                }
                memory.fetchAddOwn(word(level), counts);
            }
        }
    }

    /** Call it before a PE's queue gains tasks. */
    void raise(int pe) {
        raise(0, pe);
    }

    /** Call it once for each raise, after the queue has lost its last task. */
    void lower(int pe) {
        lower(0, pe);
    }

    /** A PE whose queue is likely to hold tasks, from this level up and as near as may be; or one of the constants. */
    int find(int attempt) {
        // A search that has failed starts higher, so that one slow neighbour cannot hide all other PEs' tasks.
        for (int level = attempt % levels; level < levels; level++) {
            long node = memory.load(holder(level, memory.rank), word(level));
            if (node < 0 || (node == 0 && level == levels - 1)) {
                markFinishedBelow(level);
                return NONE_LEFT;
            }
            if (node != 0) {
                return descend(level, memory.rank, node);
            }
        }
        return UNSURE;
    }

    private int descend(int level, int pe, long node) {
        if (node <= 0) {
            return UNSURE;
        }
        int child = random.nextInt(CHILDREN);
        while (((node >>> (child * COUNT_BITS)) & COUNT_MASK) == 0) {
            child = (child + 1) % CHILDREN;
        }
        int leaf = firstLeaf(level, pe) + child * (int) leavesPerChild(level);
        return level == 0 ? leaf : descend(level - 1, leaf, memory.load(holder(level - 1, leaf), word(level - 1)));
    }

    private void markFinishedBelow(int level) {
        for (int below = level - 1; below >= 0; below--) {
            memory.post(holder(below, memory.rank), word(below), AtomicOp.OR, FINISHED);
        }
    }

    private void raise(int level, int pe) {
        int holder = holder(level, pe);
        if (level == levels - 1) {
            memory.fetch(holder, word(level), AtomicOp.ADD, unit(level, pe));
            return;
        }
        for (long node; (node = memory.load(holder, word(level))) != 0 && node != FINISHED; ) {
            if (memory.compareAndSet(holder, word(level), node, node + unit(level, pe))) {
                return;
            }
        }
        raise(level + 1, pe);
        if ((memory.fetch(holder, word(level), AtomicOp.ADD, unit(level, pe)) & ~FINISHED) != 0) {
            lower(level + 1, pe);
        }
    }

    private void lower(int level, int pe) {
        long unit = unit(level, pe);
        if (level == levels - 1) {
            memory.post(holder(level, pe), word(level), AtomicOp.ADD, -unit);
        } else if ((memory.fetch(holder(level, pe), word(level), AtomicOp.ADD, -unit) & ~FINISHED) == unit) {
            lower(level + 1, pe);
        }
    }

    /** The PE that holds a leaf's ancestor. Each level has other holders, so that none is much busier than the rest. */
    private int holder(int level, int pe) {
        return (int) Math.min(firstLeaf(level, pe) + leavesPerChild(level) - 1, memory.size - 1);
    }

    private static int firstLeaf(int level, int pe) {
        return (int) (pe & -(CHILDREN * leavesPerChild(level)));
    }

    private static long leavesPerChild(int level) {
        return 1L << (2 * level);
    }

    private static long unit(int level, int pe) {
        return 1L << (pe / leavesPerChild(level) % CHILDREN * COUNT_BITS);
    }

    private static long word(int level) {
        return INDICATOR + (long) level * Long.BYTES;
    }
}
