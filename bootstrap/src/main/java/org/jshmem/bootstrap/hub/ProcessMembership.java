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
    private static final Duration LAST_WORDS = Duration.ofSeconds(1);
    /** How long it stays for them to finish: they have passed their last collective, but may be stopped. */
    private static final Duration STRAGGLERS = Duration.ofDays(365);
    /** A head start for the program's own shutdown hooks, when the exit status has to be overruled. */
    private static final Duration OTHER_HOOKS = Duration.ofMillis(300);
    /** More than a JVM that is shutting down normally has left. */
    private static final Duration TIME_TO_HALT = Duration.ofSeconds(5);

    private static @Nullable ProcessJob member;

    private ProcessMembership() {}

    /** Joins in the given way the first time, and over the same connection after that. */
    public static synchronized List<Job> join(Supplier<HubAdmission> firstTime) {
        if (member != null) {
            member.rejoin();
            return List.of(member);
        }
        HubAdmission admission = firstTime.get();
        ProcessJob joined = ProcessJob.start(admission.link(), admission.launched(), JvmExit::schedule);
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
        member = joined;
        return List.of(joined);
    }

    private static void shutDown(ProcessJob member, HubAdmission admission, Thread watcher) {
        MemoryReserve.release();
        watcher.interrupt();
        ShutdownCause departure = member.isFinished() ? null : ShutdownCause.of(Thread.getAllStackTraces());
        if (departure != null && member.ending() == null) {
            member.depart(departure.description());
        }
        // Also for speed: the JVM waits 300 ms for threads that are blocked on sockets.
        member.close();
        JobEnding ending = member.ending();
        if (admission.hub() != null) {
            admission.hub().closeWithin(ending == null ? STRAGGLERS : LAST_WORDS);
        }
        if (departure != null && ending != null && !admission.launched() && mayMislead(departure, ending, member)) {
            JvmExit.sleep(OTHER_HOOKS);
            Runtime.getRuntime().halt(ending.status());
        }
    }

    /** An outside starter knows only exit statuses. The culprit keeps its own where another PE's shows the failure. */
    private static boolean mayMislead(ShutdownCause departure, JobEnding ending, Job job) {
        return switch (departure.status()) {
            case DEFAULT -> true;
            case CHOSEN -> ending.rank() != job.rank() || job.size() == 1;
            case SOUND -> false;
        };
    }
}
