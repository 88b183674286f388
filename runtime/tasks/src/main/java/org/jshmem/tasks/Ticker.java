package org.jshmem.tasks;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jshmem.bootstrap.job.Job;

/** A thread that does something now and then, while the PE's own thread may be in a task for hours. */
final class Ticker implements AutoCloseable {
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Thread thread;

    Ticker(Duration period, Job job, Runnable action) {
        this.thread = Thread.ofPlatform().name("jshmem-tasks").daemon().start(() -> repeat(period, job, action));
    }

    /** Returns once the action has ended for good. An interrupt stays set. */
    @Override
    public void close() {
        closed.countDown();
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException _) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void repeat(Duration period, Job job, Runnable action) {
        try {
            while (!closed.await(period.toNanos(), TimeUnit.NANOSECONDS)) {
                action.run();
            }
        } catch (InterruptedException _) {
            // Whoever interrupts all threads is ending the JVM.
        } catch (RuntimeException | Error e) {
            // A message to a PE of a job that has ended fails. The PE's own thread reports why it ended.
            if (job.ending() == null) {
                throw e;
            }
        }
    }
}
