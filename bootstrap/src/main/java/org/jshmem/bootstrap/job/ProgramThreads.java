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
            + "|Notification Thread|Common-Cleaner|Attach Listener|DestroyJavaVM|JFR .*|jshmem-.*");

    private final Set<Thread> known = ConcurrentHashMap.newKeySet();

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

    /** Whether a pool's thread, a timer or any other thread lives, whoever started it and whenever. */
    public boolean anyOther() {
        return all().stream()
                .anyMatch(thread -> !known.contains(thread)
                        && !RUNTIME.matcher(thread.getName()).matches());
    }
}
