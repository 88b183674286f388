package org.jshmem.bootstrap.hub;

import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.jshmem.bootstrap.job.ProgramThreads;
import org.jshmem.mca.errors.Log;

/** Names the threads that keep a PE's JVM alive after its main method. They may have work to do, so nothing is ended. */
final class LeftoverThreads {
    private static final Duration PERIOD = Duration.ofSeconds(2);
    private static final int SIGHTINGS = 3;
    private static final int MAX_NAMED = 5;
    /** What the JVM calls the main thread once the main method has ended. */
    private static final String AFTER_MAIN = "DestroyJavaVM";

    private LeftoverThreads() {}

    /** Starts a thread that warns at most once. An interrupt ends it. */
    static Thread watch(ProcessJob job) {
        return Thread.ofPlatform().daemon().name("jshmem-leftovers").start(() -> {
            try {
                Log.warn(describe(job.rank(), await(job)));
            } catch (InterruptedException | OutOfMemoryError _) {
                // The JVM is shutting down, or has worse to report.
            }
        });
    }

    private static List<Thread> await(ProcessJob job) throws InterruptedException {
        int sightings = 0;
        while (true) {
            Thread.sleep(PERIOD);
            List<Thread> all = ProgramThreads.all().stream()
                    .filter(thread -> !thread.isDaemon())
                    .toList();
            List<Thread> left = all.stream()
                    .filter(thread -> !thread.getName().equals(AFTER_MAIN))
                    .toList();
            boolean mainEnded = left.size() < all.size();
            // Before finish(), a busy thread is the program itself.
            boolean useless =
                    job.isFinished() || left.stream().allMatch(thread -> thread.getState() == Thread.State.WAITING);
            sightings = mainEnded && useless && !left.isEmpty() ? sightings + 1 : 0;
            if (sightings == SIGHTINGS) {
                return left;
            }
        }
    }

    private static String describe(int rank, List<Thread> threads) {
        String names = threads.stream()
                .limit(MAX_NAMED)
                .map(thread -> "'" + thread.getName() + "'")
                .collect(Collectors.joining(", "));
        return HubClient.name(rank) + " has ended its main method, but the job waits for its "
                + (threads.size() == 1 ? "thread " : "threads ") + names
                + (threads.size() > MAX_NAMED ? " and " + (threads.size() - MAX_NAMED) + " more" : "")
                + ". Shut down executors and timers, or make their threads daemons.";
    }
}
