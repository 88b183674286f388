package org.jshmem;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jshmem.bootstrap.job.Job;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.bootstrap.job.MemoryReserve;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.memheap.ProcessLimits;
import org.jshmem.runtime.PeRuntime;
import org.jspecify.annotations.Nullable;

/** Runs a job whose PEs are threads of this JVM, and ends all of them when one fails. */
final class ThreadPes {
    private static final long GLANCE_MILLIS = 50;

    /** After a failure, PEs get this long to leave by themselves, and as long again once interrupted. */
    private static final long GRACE_MILLIS = 700;

    private final JobStartup.JoinedJob joined;
    private final Settings settings;
    private final Shmem.Program program;
    private final List<Thread> threads = new ArrayList<>();
    private final Queue<PeRuntime> started = new ConcurrentLinkedQueue<>();
    private @Nullable Throwable firstFailure;
    private boolean interrupted;

    ThreadPes(JobStartup.JoinedJob joined, Shmem.Program program) {
        this.joined = joined;
        this.program = program;
        long heapFileBytes = ProcessLimits.current().heapFileBytes(joined.jobs().size());
        settings = joined.settings().with(ProcessLimits.poolSetting(joined.settings(), heapFileBytes), "ulimit");
    }

    void run() {
        MemoryReserve.hold();
        Job any = joined.jobs().getFirst();
        try {
            for (Job job : joined.jobs()) {
                threads.add(startPe(job));
            }
        } catch (OutOfMemoryError e) {
            fail(any, JobEnding.failure(-1, "cannot start thread " + threads.size() + ": lower shmem_pes", ""), e);
        }
        while (any.ending() == null && !awaitAll(GLANCE_MILLIS)) {
            if (interrupted) {
                any.end(JobEnding.failure(-1, "the thread that called Shmem.run was interrupted", ""));
            }
        }
        JobEnding ending = any.ending();
        if (ending != null) {
            stopAll();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        if (ending != null && !(ending.deliberate() && ending.status() == 0)) {
            throw thrownByRun(ending, firstFailure());
        }
    }

    /** Our own exceptions already name the PE and the cause; any other is wrapped to say which PE threw it. */
    static ShmemException thrownByRun(JobEnding ending, @Nullable Throwable failure) {
        if (failure instanceof ShmemException own) {
            return own;
        }
        // With a cause, the detail is only that cause's stack trace.
        String message = failure == null ? (ending.summary() + "\n" + ending.detail()).strip() : ending.summary();
        return new PeerFailedException(message, ending.rank(), ending.status(), failure);
    }

    /** A daemon, so that a PE stuck in the program's own code cannot keep the JVM alive after a failure. */
    private Thread startPe(Job job) {
        // Made now, since it is for when describing a failure fails too, as it may once memory has run out.
        JobEnding lastResort =
                JobEnding.failure(job.rank(), "PE " + job.rank() + " failed, and so did the report of why", "");
        return Thread.ofPlatform()
                .daemon()
                .name("PE " + job.rank())
                .uncaughtExceptionHandler((_, failure) -> fail(job, lastResort, failure))
                .start(() -> runPe(job));
    }

    private void runPe(Job job) {
        String host = joined.site().hostName();
        try {
            PeRuntime pe =
                    PeRuntime.start(job, settings, joined.site(), fault -> FaultTranslator.translate(fault, job));
            started.add(pe);
            Shmem shmem = new Shmem(pe);
            JobStartup.bindToThread(shmem);
            program.run(shmem);
            shmem.finishRun();
            if (pe.isOpen()) {
                throw new IllegalStateException("the program returned after an init() that has no finish()");
            }
        } catch (Fault fault) {
            fail(job, FaultTranslator.refused(job.rank(), host, fault), FaultTranslator.translate(fault, null));
        } catch (Throwable failure) {
            fail(job, FaultTranslator.thrown(job.rank(), host, failure), failure);
        }
    }

    private synchronized void fail(Job job, JobEnding ending, Throwable failure) {
        if (job.ending() == null) {
            job.end(ending);
            if (ending.equals(job.ending())) {
                firstFailure = failure;
            }
        }
    }

    private synchronized @Nullable Throwable firstFailure() {
        return firstFailure;
    }

    private void stopAll() {
        if (!awaitAll(GRACE_MILLIS)) {
            started.forEach(PeRuntime::retire);
            threads.forEach(Thread::interrupt);
            awaitAll(GRACE_MILLIS);
        }
        started.forEach(PeRuntime::abandon);
    }

    /** It allocates nothing, since a PE may be filling the Java heap. */
    private boolean awaitAll(long limitMillis) {
        long start = System.nanoTime();
        for (int pe = 0; pe < threads.size(); pe++) {
            while (threads.get(pe).isAlive()) {
                long left = limitMillis - (System.nanoTime() - start) / 1_000_000;
                if (left <= 0) {
                    return false;
                }
                try {
                    threads.get(pe).join(left);
                } catch (InterruptedException _) {
                    interrupted = true;
                }
            }
        }
        return true;
    }
}
