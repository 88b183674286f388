package org.jshmem.bootstrap.hub;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.net.Deadline;

/** Ends this JVM once its job has ended, whatever the program is doing. */
final class JvmExit {
    /** Time for waits to throw and for the program to clean up. */
    private static final Duration GRACE = Duration.ofSeconds(1);
    /** Time for the program's shutdown hooks. */
    private static final Duration HOOKS = Duration.ofSeconds(3);

    private JvmExit() {}

    static void schedule(JobEnding ending) {
        after(GRACE, ending::exitJvm);
        after(GRACE.plus(HOOKS), () -> Runtime.getRuntime().halt(ending.status()));
    }

    /** Sleeps through interrupts, and leaves them pending. */
    static void sleep(Duration time) {
        boolean interrupted = false;
        for (Deadline end = Deadline.after(time); !end.hasPassed(); interrupted |= Thread.interrupted()) {
            LockSupport.parkNanos(end.nanos() - System.nanoTime());
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private static void after(Duration delay, Runnable exit) {
        Thread.ofPlatform().daemon().name("jshmem-exit").start(() -> {
            sleep(delay);
            exit.run();
        });
    }
}
