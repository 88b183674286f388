package org.jshmem.bootstrap.job;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Tells whether a JVM has threads, apart from its PEs' own, that may still run the program's code. Thread-safe. */
public final class ProgramThreads {
    /**
     * The JVM's threads and ours. Any other counts as the program's, so an unknown one errs on the safe side. Virtual
     * threads cannot be listed, but the first one starts helpers that stay, and that are not named here.
     */
    private static final Pattern RUNTIME = Pattern.compile("Reference Handler|Finalizer|Signal Dispatcher"
            + "|Notification Thread|Common-Cleaner|Attach Listener|DestroyJavaVM|JFR .*"
            + "|jshmem-(answer|async|cipher|exit|hub|job|leftovers|lifeline|lock|loops|mailbox|map|parent|pmi|profile|relay|shutdown"
            + "|cleaner|stall|sync|tasks|(tcp|ofi)-\\d+|test)");

    private final Set<Thread> known = ConcurrentHashMap.newKeySet();

    // The latest look, guarded by this. Until the first, the answer errs on the safe side.
    private long lookedAt = System.nanoTime();
    private boolean anyOther = true;

    private ProgramThreads() {}

    /** The one that a job's PEs in this JVM share. */
    public static ProgramThreads of(Job job) {
        return (ProgramThreads) job.colocated().computeIfAbsent(ProgramThreads.class, _ -> new ProgramThreads());
    }

    /** Notes that the current thread is a PE's own, or only waits for the PEs. */
    public void addCurrent() {
        known.add(Thread.currentThread());
    }

    /** The JVM's platform threads. Not getAllStackTraces, which would stop them all to copy their stacks. */
    public static List<Thread> all() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        for (int room = 2 * root.activeCount(); ; room *= 2) {
            Thread[] threads = new Thread[room];
            int count = root.enumerate(threads);
            if (count < room) {
                return Arrays.asList(threads).subList(0, count);
            }
        }
    }

    /**
     * Whether a pool's thread, a timer or any other thread lived at some look after the given {@link System#nanoTime},
     * whoever started it and whenever. PEs share a look, since one each would be quadratic work.
     */
    public synchronized boolean sawOtherThreadSince(long time) {
        if (lookedAt - time <= 0) {
            lookedAt = System.nanoTime();
            anyOther = all().stream()
                    .anyMatch(thread -> !known.contains(thread)
                            && !RUNTIME.matcher(thread.getName()).matches());
        }
        return anyOther;
    }
}
