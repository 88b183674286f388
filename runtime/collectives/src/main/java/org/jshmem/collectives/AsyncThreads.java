package org.jshmem.collectives;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;
import org.jshmem.collectives.diagnosis.CrossTeamWaits;
import org.jshmem.spml.Waiter;
import org.jspecify.annotations.Nullable;

/**
 * The threads that make one PE's asynchronous calls. A call keeps its thread for its callbacks, and the team's next call
 * takes another. A PE that makes no such call has no such thread. Thread-safe.
 */
public final class AsyncThreads {
    private static final long IDLE_SECONDS = 10;

    private final Waiter waiter;
    private final CrossTeamWaits crossTeamWaits;
    private final Set<AsyncFuture<?>> active = ConcurrentHashMap.newKeySet();
    private final ThreadPoolExecutor pool = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            IDLE_SECONDS,
            SECONDS,
            new SynchronousQueue<>(),
            task -> Thread.ofPlatform().daemon().name("jshmem-async").unstarted(task));
    private volatile Supplier<@Nullable CallScope> waitObserver = () -> null;

    AsyncThreads(Waiter waiter, CrossTeamWaits crossTeamWaits) {
        this.waiter = waiter;
        this.crossTeamWaits = crossTeamWaits;
    }

    /** The observer is called when the program starts to wait for a call, and gives what to close afterwards. */
    public void observeWaitsWith(Supplier<@Nullable CallScope> observer) {
        waitObserver = observer;
    }

    /** Waits for the calls that are now pending on any team, but not for their callbacks. */
    public void awaitPending() {
        if (!active.isEmpty()) {
            List.copyOf(active).forEach(AsyncFuture::awaitEnd);
        }
    }

    /** Ends each thread as soon as it is idle. Calls that are still queued must run, so that their futures fail. */
    public void retire() {
        pool.setKeepAliveTime(1, NANOSECONDS);
    }

    /** Makes a call once the previous one of its team has ended. */
    <T extends @Nullable Object> AsyncFuture<T> start(
            Supplier<T> call, Supplier<String> description, @Nullable AsyncFuture<?> previous) {
        AsyncFuture<T> future = new AsyncFuture<>(this, description);
        active.add(future);
        crossTeamWaits.asyncCallStarted();
        if (previous == null) {
            execute(future, call, null);
        } else {
            previous.whenEnded(() -> execute(future, call, previous));
        }
        return future;
    }

    Waiter waiter() {
        return waiter;
    }

    @Nullable
    CallScope observeWait() {
        return waitObserver.get();
    }

    private <T extends @Nullable Object> void execute(
            AsyncFuture<T> future, Supplier<T> call, @Nullable AsyncFuture<?> previous) {
        try {
            pool.execute(() -> run(future, call, previous));
        } catch (OutOfMemoryError noThread) {
            run(
                    future,
                    () -> {
                        throw noThread;
                    },
                    null);
        }
    }

    private <T extends @Nullable Object> void run(
            AsyncFuture<T> future, Supplier<T> call, @Nullable AsyncFuture<?> previous) {
        try {
            future.run(call, previous);
        } finally {
            active.remove(future);
            crossTeamWaits.asyncCallEnded();
        }
    }
}
