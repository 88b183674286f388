package org.jshmem.junit;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jshmem.PeerFailedException;
import org.jshmem.Shmem;
import org.jshmem.mca.jvm.Debugger;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;

/** One job of a test, with a time limit. */
record TestJob(String name, Shmem.Builder builder, Duration limit) {
    /** An interrupted job ends its PEs well within this. */
    private static final Duration WIND_DOWN = Duration.ofSeconds(10);

    void run(Shmem.Program program) throws Throwable {
        Map<Integer, Thread> pes = new ConcurrentSkipListMap<>();
        FutureTask<Boolean> job = new FutureTask<>(
                () -> builder.run(shmem -> {
                    pes.put(shmem.myPe(), Thread.currentThread());
                    program.run(shmem);
                }),
                true);
        Thread runner = Thread.ofPlatform().daemon().name("jshmem-test").start(job);
        try {
            while (!ends(job)) {
                if (!Debugger.isAttached()) {
                    throw new AssertionFailedError(
                            name + " did not end within " + limit.toSeconds() + " s." + stacks(pes, runner));
                }
            }
        } catch (ExecutionException e) {
            throw e.getCause() instanceof PeerFailedException failed ? explain(failed) : e.getCause();
        } finally {
            runner.interrupt();
            runner.join(WIND_DOWN);
        }
    }

    private boolean ends(FutureTask<Boolean> job) throws InterruptedException, ExecutionException {
        try {
            return job.get(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException _) {
            return false;
        }
    }

    /** Keeps what JUnit and IDEs look for: a failed assumption, or an assertion's line and its two values. */
    private Throwable explain(PeerFailedException failed) {
        if (failed.getCause() instanceof TestAbortedException aborted) {
            return aborted;
        }
        if (!(failed.getCause() instanceof AssertionError own)) {
            return failed;
        }
        String message = "PE " + failed.pe() + " (" + name + "): " + own.getMessage();
        AssertionError named = own instanceof AssertionFailedError values && values.isExpectedDefined()
                ? new AssertionFailedError(message, values.getExpected(), values.getActual(), own)
                : new AssertionFailedError(message, own);
        named.setStackTrace(own.getStackTrace());
        return named;
    }

    private static String stacks(Map<Integer, Thread> pes, Thread runner) {
        StringBuilder text = new StringBuilder();
        if (pes.isEmpty()) {
            appendStack(text, "No PE has reached the test method; the job", runner);
        }
        pes.forEach((pe, thread) -> appendStack(text, "PE " + pe, thread));
        return text.toString();
    }

    private static void appendStack(StringBuilder text, String who, Thread thread) {
        text.append("\n\n").append(who).append(thread.isAlive() ? " is" : " has finished");
        for (StackTraceElement frame : thread.getStackTrace()) {
            // From here down, every PE has the same frames.
            if (frame.getClassName().startsWith("org.junit.platform.commons.")) {
                break;
            }
            text.append("\n\tat ").append(frame);
        }
    }
}
