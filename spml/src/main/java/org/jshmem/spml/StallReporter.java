package org.jshmem.spml;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jshmem.bootstrap.job.CollectiveAttendance;
import org.jshmem.bootstrap.job.Job;
import org.jshmem.spml.CollectiveStatus.StalledCall;
import org.jspecify.annotations.Nullable;

/** Notices waits that last too long, and says what this PE is doing. Waiters register nothing: they answer if asked. */
final class StallReporter {
    private static final long ANSWER_NANOS = 200_000_000;
    private static final long STUCK_TRANSPORT_NANOS = 1_000_000_000;
    private static final int MAX_THREADS_SHOWN = 8;

    /** Frames that are not the user's: the JDK's, our libraries', and ours but for samples, benchmarks and tests. */
    private static final String LIBRARY =
            "(java|jdk|sun|net\\.openhft|org\\.agrona)\\..*|org\\.jshmem\\.(?!samples|benchmarks|tests|.*Test).*";

    private final Job job;
    private final long timeoutNanos;
    private final Thread program = Thread.currentThread();
    private volatile long nextReport = System.nanoTime();
    private volatile @Nullable Map<Thread, String> answers;
    private volatile @Nullable CollectiveStatus collectives;

    StallReporter(Job job, Duration timeout) {
        this.job = job;
        this.timeoutNanos = timeout.isZero() ? Long.MAX_VALUE : timeout.toNanos();
    }

    void reportCollectives(CollectiveStatus status) {
        collectives = status;
    }

    /** Called again and again by a thread in a long wait. */
    void notice(long waitedNanos, WaitReason reason, long a, long b) {
        Map<Thread, String> asked = answers;
        if (asked != null && !asked.containsKey(Thread.currentThread())) {
            asked.put(Thread.currentThread(), answer(waitedNanos, reason, a, b));
        }
        if (waitedNanos > timeoutNanos && System.nanoTime() - nextReport > 0) {
            // The gaps double, so a long honest wait does not flood the output.
            nextReport = System.nanoTime() + waitedNanos;
            job.reportStall("PE " + job.rank() + " has waited for " + seconds(waitedNanos)
                    + " (shmem_stall_timeout). The job carries on; its PEs are here:");
        }
    }

    synchronized String activity() {
        Map<Thread, String> asked = new ConcurrentHashMap<>();
        answers = asked;
        // Among hundreds of PE threads, its nap may outlast the time for answers.
        LockSupport.unpark(program);
        long deadline = System.nanoTime() + ANSWER_NANOS;
        for (long left = ANSWER_NANOS; left > 0; left = deadline - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
        answers = null;
        String own = asked.getOrDefault(program, "is not waiting for any PE: it runs" + place(program));
        CollectiveStatus status = collectives;
        return own
                + asked.entrySet().stream()
                        .filter(answer -> !answer.getKey().equals(program))
                        .limit(MAX_THREADS_SHOWN)
                        .map(answer -> "; its thread '" + answer.getKey().getName() + "' " + answer.getValue())
                        .collect(Collectors.joining())
                + CollectiveAttendance.record(status == null ? Map.of() : status.callsEntered());
    }

    /** Within a collective it names the user's call, even while the wait at hand is the transport's. */
    private String answer(long waitedNanos, WaitReason reason, long a, long b) {
        CollectiveStatus status = collectives;
        StalledCall call = status == null ? null : status.currentCall();
        String place = place(Thread.currentThread());
        if (call == null) {
            return "waits for " + reason.describe(a, b) + place + ", for " + seconds(waitedNanos);
        }
        boolean heldUp = reason.endsByItself() && waitedNanos > STUCK_TRANSPORT_NANOS;
        return "waits for " + call.description() + place + ", for " + seconds(Math.max(waitedNanos, call.waitedNanos()))
                + (heldUp ? ", and within it for " + reason.describe(a, b) : "");
    }

    private static String place(Thread thread) {
        for (StackTraceElement frame : thread.getStackTrace()) {
            if (!frame.getClassName().matches(LIBRARY)) {
                return " at " + frame.getClassName() + "." + frame.getMethodName() + "(" + frame.getFileName() + ":"
                        + frame.getLineNumber() + ")";
            }
        }
        return "";
    }

    private static String seconds(long nanos) {
        return Math.round(nanos / 1e8) / 10.0 + " s";
    }
}
