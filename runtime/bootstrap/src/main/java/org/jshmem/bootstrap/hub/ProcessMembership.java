package org.jshmem.bootstrap.hub;

import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jshmem.bootstrap.job.Job;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.bootstrap.job.MemoryReserve;
import org.jspecify.annotations.Nullable;

/**
 * Ties a job to the life of this JVM. Its state is static because a starter gives a process its rank once, so joining
 * again after finish() must find the first connection.
 */
public final class ProcessMembership {
    /** How long PE 0 stays for the other PEs to hear of an ending. */
    private static final Duration ENDING_WAIT = Duration.ofSeconds(1);
    /** How long it stays for them to finish: they have passed their last collective, but may be stopped. */
    private static final Duration FINISH_WAIT = Duration.ofDays(365);
    /** A head start for the program's own shutdown hooks, when the exit status has to be overruled. */
    private static final Duration OTHER_HOOKS = Duration.ofMillis(300);
    /** More than a JVM that is shutting down normally has left. */
    private static final Duration TIME_TO_HALT = Duration.ofSeconds(5);

    private static @Nullable ProcessJob current;

    private ProcessMembership() {}

    /** Joins in the given way the first time, and over the same connection after that. */
    public static synchronized List<Job> join(Supplier<HubAdmission> firstTime) {
        if (current != null) {
            current.rejoin();
            return List.of(current);
        }
        HubAdmission admission = firstTime.get();
        ProcessJob joined = ProcessJob.start(admission.client(), admission.launched(), JvmExit::schedule);
        MemoryReserve.hold();
        Thread watcher = LeftoverThreads.watch(joined);
        try {
            Runtime.getRuntime()
                    .addShutdownHook(new Thread(() -> shutDown(joined, admission, watcher), "jshmem-shutdown"));
        } catch (IllegalStateException shuttingDown) {
            // A signal came while this PE was joining. A stack trace now would only hide the job's real ending.
            JvmExit.sleep(TIME_TO_HALT);
            throw shuttingDown;
        }
        current = joined;
        return List.of(joined);
    }

    private static void shutDown(ProcessJob current, HubAdmission admission, Thread watcher) {
        MemoryReserve.release();
        watcher.interrupt();
        ShutdownCause cause = current.isFinished() ? null : ShutdownCause.of(Thread.getAllStackTraces());
        if (cause != null && current.ending() == null) {
            current.reportShutdown(cause.description());
        }
        // Also for speed: the JVM waits 300 ms for threads that are blocked on sockets.
        current.close();
        JobEnding ending = current.ending();
        if (admission.hub() != null) {
            admission.hub().closeWithin(ending == null ? FINISH_WAIT : ENDING_WAIT);
        }
        if (cause != null
                && ending != null
                && !admission.launched()
                && statusMayMisleadStarter(cause, ending, current)) {
            JvmExit.sleep(OTHER_HOOKS);
            Runtime.getRuntime().halt(ending.status());
        }
    }

    /** An outside starter knows only exit statuses. The culprit keeps its own where another PE's shows the failure. */
    private static boolean statusMayMisleadStarter(ShutdownCause cause, JobEnding ending, Job job) {
        return switch (cause.status()) {
            case DEFAULT -> true;
            case CHOSEN -> ending.rank() != job.rank() || job.size() == 1;
            case SOUND -> false;
        };
    }
}
