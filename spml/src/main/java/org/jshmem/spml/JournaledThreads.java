package org.jshmem.spml;

import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The threads of one PE that now run tasks with a journal, and so may not put, update or send. The threads that such a
 * task starts count as part of it. Thread-safe.
 */
public final class JournaledThreads {
    /** True until the farm of this thread, or of the one that started it, has ended. */
    @SuppressWarnings("ThreadLocalUsage") // Several PEs may share a JVM, and nothing of theirs is static.
    private final InheritableThreadLocal<@Nullable AtomicBoolean> inFarm = new InheritableThreadLocal<>();

    private final AtomicInteger farms = new AtomicInteger();

    JournaledThreads() {}

    public void enter() {
        inFarm.set(new AtomicBoolean(true));
        farms.incrementAndGet();
    }

    public void leave() {
        AtomicBoolean own = inFarm.get();
        if (own != null) {
            own.set(false);
            inFarm.remove();
            farms.decrementAndGet();
        }
    }

    /** Whether any thread is running such tasks. */
    public boolean any() {
        return farms.get() > 0;
    }

    /** Throws in such a task. The action completes "may not". */
    public void checkMay(String action) {
        if (any()) {
            AtomicBoolean own = inFarm.get();
            // A parallel stream's threads may be older than the task that uses them.
            if ((own != null && own.get()) || Thread.currentThread() instanceof ForkJoinWorkerThread) {
                throw new IllegalStateException("a task with a journal may not " + action + ": after a restart it may"
                        + " run twice or not at all, and only its result is kept. Return the data as its result.");
            }
        }
    }
}
