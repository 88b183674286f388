package org.jshmem;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Objects;
import org.jshmem.bootstrap.Ending;
import org.jshmem.bootstrap.Job;
import org.jshmem.bootstrap.MemoryReserve;
import org.jshmem.mca.Fault;
import org.jspecify.annotations.Nullable;

/** Turns what ends a call or a job below the API into what users see, and the reverse. */
final class Endings {
    /** Unwinds a thread PE after globalExit. It is an Error so that a program's catch of Exception lets it pass. */
    static final class Exit extends Error {
        private static final long serialVersionUID = 1L;

        Exit(String message) {
            super(message, null, false, false);
        }
    }

    private Endings() {}

    /** The public form of a fault. After a globalExit it does not return. */
    static ShmemException translate(Fault fault, @Nullable Job job) {
        Ending ending = job == null ? null : job.ending();
        if (job != null && ending != null && fault.kind() == Fault.Kind.EXITED) {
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
    static Exit leave(Job job, Ending cause) {
        System.out.flush();
        System.err.flush();
        job.end(cause);
        Ending first = Objects.requireNonNullElse(job.ending(), cause);
        if (job.ownsProcess()) {
            first.exitJvm();
        }
        return new Exit(first.summary());
    }

    /** The ending of a job whose program threw. */
    static Ending thrown(int rank, String host, Throwable failure) {
        MemoryReserve.release();
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        String headline = failure.toString().lines().findFirst().orElse("");
        return Ending.failure(rank, "PE " + rank + " (" + host + ") threw " + headline, trace.toString());
    }

    /** The ending of a job that could not start. Its cause lies outside the program, so it needs no stack trace. */
    static Ending refused(int rank, String host, Fault fault) {
        return Ending.failure(rank, "PE " + rank + " (" + host + ") cannot start: " + fault.getMessage(), "");
    }
}
