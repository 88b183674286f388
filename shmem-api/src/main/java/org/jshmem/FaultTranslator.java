package org.jshmem;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Objects;
import org.jshmem.bootstrap.job.Job;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.bootstrap.job.MemoryReserve;
import org.jshmem.mca.errors.Fault;
import org.jspecify.annotations.Nullable;

/** Turns what ends a call or a job below the API into what users see, and the reverse. */
final class FaultTranslator {
    /** Unwinds a thread PE after globalExit. It is an Error so that a program's catch of Exception lets it pass. */
    static final class ThreadPeExit extends Error {
        private static final long serialVersionUID = 1L;

        ThreadPeExit(String message) {
            super(message, null, false, false);
        }
    }

    private FaultTranslator() {}

    /** The public form of a fault. After a globalExit it does not return. */
    static ShmemException translate(Fault fault, @Nullable Job job) {
        JobEnding ending = job == null ? null : job.ending();
        if (job != null && ending != null && fault.kind() == Fault.FaultKind.EXITED) {
            throw leave(job, ending);
        }
        String message = fault.getMessage();
        return switch (fault.kind()) {
            case HEAP_EXHAUSTED -> new HeapExhaustedException(message);
            case MISMATCH -> new CollectiveMismatchException(message);
            case TIMEOUT -> new ShmemTimeoutException(message);
            case PEER_FAILED, EXITED ->
                new PeerFailedException(
                        message, ending == null ? -1 : ending.rank(), ending == null ? 1 : ending.status(), null);
            case BAD_INPUT, SYSTEM, INTERRUPTED -> new ShmemException(message, fault.getCause());
        };
    }

    /** Ends the job, unless it has ended, and leaves it: a process exits, and a thread gets an error to throw. */
    static ThreadPeExit leave(Job job, JobEnding cause) {
        System.out.flush();
        System.err.flush();
        job.end(cause);
        JobEnding first = Objects.requireNonNullElse(job.ending(), cause);
        if (job.ownsProcess()) {
            first.exitJvm();
        }
        return new ThreadPeExit(first.summary());
    }

    /** The ending of a job whose program threw. */
    static JobEnding thrown(int rank, String host, Throwable failure) {
        MemoryReserve.release();
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        String headline = failure.toString().lines().findFirst().orElse("");
        return JobEnding.failure(rank, "PE " + rank + " (" + host + ") threw " + headline, trace.toString());
    }

    /** The ending of a job that could not start. Its cause lies outside the program, so it needs no stack trace. */
    static JobEnding refused(int rank, String host, Fault fault) {
        return JobEnding.failure(rank, "PE " + rank + " (" + host + ") cannot start: " + fault.getMessage(), "");
    }
}
