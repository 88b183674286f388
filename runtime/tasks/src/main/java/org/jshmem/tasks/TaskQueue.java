package org.jshmem.tasks;

import static org.jshmem.tasks.FarmMemory.END;
import static org.jshmem.tasks.FarmMemory.LEFT;
import static org.jshmem.tasks.FarmMemory.STOP;
import static org.jshmem.tasks.FarmMemory.STOP_CLAIMED;

import org.jshmem.spml.AtomicOp;
import org.jshmem.spml.WaitReason;
import org.jshmem.spml.Waiter;

/**
 * One PE's run of waiting tasks, which are positions among the {@link MissingTasks}. Each PE starts with an equal share.
 * It takes tasks one at a time from the front of its own run, and when that is empty, about half of another PE's from
 * the back. That needs no help from the other PE, so a long task holds nothing back.
 *
 * <p>Both ends take tasks by subtracting from the word LEFT, so no task is taken twice. Only the owner knows the front.
 * The back is in the word END, which also serves as the lock among thieves and against the owner's refilling.
 */
final class TaskQueue {
    static final long NONE = -1;

    private static final long LOCKED = -1;

    private static final WaitReason FOR_TASKS = new WaitReason() {
        @Override
        public String describe(long unused, long alsoUnused) {
            return "tasks that another PE is moving";
        }

        /** A PE that left now would strand the others. */
        @Override
        public void onInterrupt(Waiter waiter, long unused, long alsoUnused) {}
    };

    private final FarmMemory memory;
    private final Waiter waiter;
    private final MissingTasks missing;
    private final WorkIndicator indicator;
    private long front;
    private long searchNanos;

    /** All PEs make theirs, and meet, before any takes a task. */
    TaskQueue(FarmMemory memory, Waiter waiter, MissingTasks missing) {
        this.memory = memory;
        this.waiter = waiter;
        this.missing = missing;
        this.indicator = new WorkIndicator(memory);
        indicator.start(pe -> shareStart(pe + 1) > shareStart(pe));
        refill(shareStart(memory.rank), shareStart(memory.rank + 1));
    }

    /** The index of the task to run next, or {@link #NONE} once no task waits on any PE or some PE has failed. */
    long next() {
        long left = memory.fetchAddOwn(LEFT, -1);
        if (left == 1) {
            indicator.lower(memory.rank);
        }
        long position = left > 0 ? front++ : search();
        return position == NONE || isStopped() ? NONE : missing.indexAt(position);
    }

    /** Keeps all PEs from starting another task. Any thread may call it. */
    void stopAll() {
        memory.post(memory.rank, STOP, AtomicOp.SET, 1);
        // If every PE fails at once, only one tells all the others.
        if (memory.fetch(0, STOP_CLAIMED, AtomicOp.SET, 1) == 0) {
            for (int pe = 0; pe < memory.size; pe++) {
                memory.post(pe, STOP, AtomicOp.SET, 1);
            }
        }
    }

    /** How long this PE has looked for other PEs' tasks. */
    long searchNanos() {
        return searchNanos;
    }

    private boolean isStopped() {
        return memory.loadOwn(STOP) != 0;
    }

    private long shareStart(int pe) {
        return pe * (missing.count() / memory.size) + Math.min(pe, missing.count() % memory.size);
    }

    private long search() {
        long start = System.nanoTime();
        long position = NONE;
        long state = Waiter.START;
        for (int attempt = 0; position == NONE && !isStopped(); attempt = (attempt + 1) & Integer.MAX_VALUE) {
            int victim = indicator.find(attempt);
            if (victim == WorkIndicator.NONE_LEFT) {
                break;
            }
            position = victim == WorkIndicator.UNSURE ? NONE : steal(victim);
            if (position == NONE) {
                state = waiter.idle(state, FOR_TASKS, 0, 0);
            }
        }
        searchNanos += System.nanoTime() - start;
        return position;
    }

    /** Returns the first of the tasks that it got, and queues the rest. */
    private long steal(int victim) {
        long seen = memory.load(victim, LEFT);
        long end = seen > 0 ? memory.fetch(victim, END, AtomicOp.SET, LOCKED) : LOCKED;
        if (end == LOCKED) {
            return NONE;
        }
        // The victim may have refilled its queue since the first look. Then this is merely a poorer guess.
        long wanted = end - missing.splitPoint(Math.max(0, end - seen), end);
        if (wanted > 1) {
            // Tasks on their way count as waiting, or other PEs might conclude that none is left.
            indicator.raise(memory.rank);
        }
        long left = memory.fetch(victim, LEFT, AtomicOp.ADD, -wanted);
        long taken = Math.clamp(left, 0, wanted);
        memory.post(victim, END, AtomicOp.SET, end - taken);
        if (taken > 1) {
            refill(end - taken + 1, end);
        } else if (wanted > 1) {
            indicator.lower(memory.rank);
        }
        if (taken > 0 && taken == left) {
            indicator.lower(victim);
        }
        return taken > 0 ? end - taken : NONE;
    }

    private void refill(long from, long to) {
        for (long state = Waiter.START; memory.fetch(memory.rank, END, AtomicOp.SET, LOCKED) == LOCKED; ) {
            state = waiter.idle(state, FOR_TASKS, 0, 0);
        }
        front = from;
        memory.fetch(memory.rank, LEFT, AtomicOp.SET, to - from);
        memory.fetch(memory.rank, END, AtomicOp.SET, to);
    }
}
