package org.jshmem.bootstrap.hub;

import java.io.IOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jshmem.bootstrap.job.AttemptId;
import org.jshmem.bootstrap.job.BootstrapSettings;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Quietly;
import org.jshmem.net.Deadline;
import org.jshmem.net.JobNetwork;

/**
 * The centre of a job of processes. Every PE keeps a connection to it, for exchanges, endings, liveness and stall
 * inquiries; no program data passes through it. It runs in the launcher, or in PE 0 under an outside starter.
 *
 * <p>All methods are thread-safe: they hand their work to the hub's one thread.
 */
public final class Hub implements AutoCloseable {
    /** A launcher starts one hub for each attempt, so its hubs' numbers order its attempts. */
    private static final AtomicInteger STARTED = new AtomicInteger();

    private static final long RUN = new SecureRandom().nextLong();

    private final AttemptId attempt = new AttemptId(RUN, STARTED.getAndIncrement());
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final CompletableFuture<JobEnding> ending = new CompletableFuture<>();
    private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    private final HubMessageCounter counter = new HubMessageCounter();
    private final HubState hubState;
    private final HubServer server;
    private final HubContact contact;
    // Only the hub's thread touches these two.
    private Deadline closeDeadline = Deadline.NEVER;
    private boolean closing;

    private Hub(Settings settings, int size, HubListener listener, boolean supervised) {
        contact = listener.contact();
        hubState = new HubState(size, supervised, settings.get(BootstrapSettings.JOIN_TIMEOUT), cause -> {
            if (!supervised) {
                // Before any PE hears of it and exits, for then the starter may kill this one.
                cause.show();
            }
            ending.complete(cause);
        });
        try {
            server = new HubServer(listener, settings, hubState, counter);
        } catch (IOException e) {
            Quietly.close(listener.channel());
            throw new Fault(Fault.FaultKind.SYSTEM, "Cannot listen for PEs: " + e.getMessage(), e);
        }
        Thread.ofPlatform().daemon().name("jshmem-hub").start(this::serve);
    }

    /** A launcher's hub. The launcher reports every exit, and shows the user the ending. */
    public static Hub start(Settings settings, int size, boolean oneHost) {
        return new Hub(settings, size, HubListener.on(JobNetwork.of(settings, oneHost)), true);
    }

    /** PE 0's hub under an outside starter. It limits the time for joining, and shows the ending itself. */
    static Hub startInPeZero(Settings settings, int size, HubListener listener) {
        return new Hub(settings, size, listener, false);
    }

    /** The variables that make a JVM join as this rank. They hold the secret: keep them off command lines. */
    public Map<String, String> environment(int rank) {
        return LauncherComponent.environment(
                Objects.checkIndex(rank, hubState.size()), hubState.size(), contact, attempt);
    }

    /**
     * Takes the news that a PE's process has ended, with 128 + n for signal n.
     *
     * @return whether it had called finish(), in which case this is no ending
     */
    public boolean exited(int rank, String host, int status) {
        Objects.checkIndex(rank, hubState.size());
        return askHubThread(answer -> answer.accept(hubState.exited(rank, host, status)), false);
    }

    /** Whether every PE has called finish(), and none has joined again since. */
    public boolean allFinished() {
        return askHubThread(answer -> answer.accept(hubState.allFinished()), false);
    }

    /** Ends the job, unless it has ended already. */
    public void end(JobEnding cause) {
        run(() -> hubState.end(cause));
    }

    /** Completes with the job's first cause of ending, if it ends early. Dependent actions must not block. */
    public CompletableFuture<JobEnding> ending() {
        return ending;
    }

    /** The reason, followed by what each PE is doing. Waits up to two seconds for PEs that do not answer. */
    public String inquire(String reason) {
        return askHubThread(answer -> hubState.inquire(reason, answer), reason);
    }

    /** Stops at once. Under a launcher, PEs that still run then exit. */
    @Override
    public void close() {
        closeWithin(Duration.ZERO);
    }

    /** Stops once every PE has finished or has heard of the ending, or when the time is up. */
    void closeWithin(Duration patience) {
        run(() -> {
            closing = true;
            closeDeadline = closeDeadline.orEarlier(Deadline.after(patience));
        });
        stopped.join();
    }

    /** Runs an action once all PEs have joined, or the hub has stopped. It is done before any exchange ends. */
    public void afterJoining(Runnable action) {
        var _ = hubState.allJoined().thenRun(action);
    }

    public HubMessageCounter counter() {
        return counter;
    }

    HubContact contact() {
        return contact;
    }

    private void run(Runnable task) {
        var _ = this.<Boolean>askHubThread(
                done -> {
                    task.run();
                    done.accept(true);
                },
                false);
    }

    private <T> T askHubThread(Consumer<Consumer<T>> question, T whenStopped) {
        CompletableFuture<T> answer = new CompletableFuture<>();
        tasks.add(() -> question.accept(answer::complete));
        server.wake();
        CompletableFuture.anyOf(answer, stopped).join();
        return answer.getNow(whenStopped);
    }

    private void serve() {
        try {
            while (true) {
                for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
                    task.run();
                }
                Deadline next = hubState.tick();
                if (closing && (hubState.isSettled() || closeDeadline.hasPassed())) {
                    return;
                }
                server.serve(next.orEarlier(closeDeadline).millisLeft());
            }
        } catch (IOException | RuntimeException | Error e) {
            hubState.end(JobEnding.failure(-1, "The job's hub failed: " + e, ""));
        } finally {
            hubState.allJoined().complete(false);
            try {
                server.close();
            } finally {
                stopped.complete(true);
            }
        }
    }
}
