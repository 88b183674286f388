package org.jshmem.collectives;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jshmem.spml.WaitReason;
import org.jspecify.annotations.Nullable;

/**
 * The future of an asynchronous call. Its waits show in stall reports and profiles. They also never run callbacks, as
 * those of a plain {@code CompletableFuture} may, where one that blocks would hold up the program.
 */
final class AsyncFuture<T extends @Nullable Object> extends CompletableFuture<T> implements WaitReason {
    private static final long FOREVER = Long.MAX_VALUE;
    private static final long REPORT_GAP_NANOS = 50_000_000;

    private final AsyncThreads threads;
    private final Supplier<String> description;

    /** Completes when the call has let go of its team and its buffers. The program can complete this future sooner. */
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    private final CountDownLatch endSignal = new CountDownLatch(1);
    private final CountDownLatch resultSignal = new CountDownLatch(1);

    AsyncFuture(AsyncThreads threads, Supplier<String> description) {
        this.threads = threads;
        this.description = description;
        var _ = whenComplete((_, _) -> resultSignal.countDown());
    }

    /** Runs an action once the call has ended: at once, or on the call's thread before any callback. */
    void whenEnded(Runnable action) {
        var _ = ended.thenRun(action);
    }

    /** Makes the call, lets the team's next one start, and only then runs the callbacks. */
    void run(Supplier<T> call, @Nullable AsyncFuture<?> previous) {
        Runnable completion;
        try {
            T result = call.get();
            completion = () -> complete(result);
        } catch (RuntimeException | Error failure) {
            completion = () -> completeExceptionally(failure);
        }
        if (previous != null) {
            previous.awaitResult();
        }
        ended.complete(true);
        endSignal.countDown();
        resultSignal.countDown();
        completion.run();
    }

    boolean hasEnded() {
        return endSignal.getCount() == 0;
    }

    /** Waits until the call has ended and this future is done. An interrupt ends the wait, and stays set. */
    void awaitEnd() {
        try {
            var _ = await(endSignal, FOREVER);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw threads.waiter().translate(threads.waiter().interruption(this, 0, 0));
        }
    }

    /** A collective cannot be taken back. */
    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        return false;
    }

    @Override
    public T join() {
        boolean interrupted = false;
        while (!isDone()) {
            try {
                var _ = await(resultSignal, FOREVER);
            } catch (InterruptedException _) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return super.join();
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        var _ = await(resultSignal, FOREVER);
        return super.get();
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        if (!await(resultSignal, unit.toNanos(timeout))) {
            throw new TimeoutException(description.get() + " has not completed");
        }
        return super.get();
    }

    @Override
    public String describe(long a, long b) {
        return description.get();
    }

    /** Returns false if the time runs out before the signal. */
    private boolean await(CountDownLatch signal, long limitNanos) throws InterruptedException {
        if (signal.getCount() > 0) {
            try (CallScope _ = threads.observeWait()) {
                long start = System.nanoTime();
                for (long waited = 0; !signal.await(Math.min(REPORT_GAP_NANOS, limitNanos - waited), NANOSECONDS); ) {
                    waited = System.nanoTime() - start;
                    if (waited >= limitNanos) {
                        return isDone();
                    }
                    threads.waiter().noticeWait(waited, this);
                }
            }
        }
        awaitResult();
        return true;
    }

    /** Nothing can run between setting a result and running its callbacks, so the signals come just before both. */
    private void awaitResult() {
        while (!isDone()) {
            Thread.yield();
        }
    }
}
