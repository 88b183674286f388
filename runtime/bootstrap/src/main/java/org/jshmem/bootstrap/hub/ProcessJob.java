package org.jshmem.bootstrap.hub;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jshmem.bootstrap.hub.HubMessage.HubMessageKind;
import org.jshmem.bootstrap.job.BootstrapSettings;
import org.jshmem.bootstrap.job.Job;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.bootstrap.job.MemoryReserve;
import org.jshmem.mca.errors.Fault;
import org.jshmem.net.AlteredTrafficException;
import org.jshmem.net.Deadline;
import org.jshmem.net.JobSecret;
import org.jshmem.net.Sockets;
import org.jspecify.annotations.Nullable;

/** A PE that is a process. It stays connected after finish(), so that it can join again and is never an orphan. */
public final class ProcessJob implements Job {
    /** How long the hub may take to choose the ending before this PE speaks for itself. */
    private static final Duration ENDING_WAIT = Duration.ofSeconds(5);

    private static final String STARTING = "starting up";

    private final ConcurrentMap<Object, Object> colocated = new ConcurrentHashMap<>();
    private final HubClient client;
    private final RelayNode relay;
    private final boolean launched;
    private final Consumer<JobEnding> onEnding;
    private volatile Supplier<String> activity = () -> STARTING;
    private volatile boolean exchanging;
    private volatile Duration patience = Duration.ZERO;
    private volatile @Nullable JobEnding ending;
    private volatile @Nullable List<String> values;
    private volatile boolean needsTree;
    private volatile boolean forwarding;
    // Guarded by this.
    private boolean finished;
    private boolean closed;
    private @Nullable JobEnding laterEnding;

    private ProcessJob(HubClient client, boolean launched, Consumer<JobEnding> onEnding) {
        this.client = client;
        this.relay = client.newRelayNode();
        this.needsTree = RelayTree.hasRelays(client.size());
        this.launched = launched;
        this.onEnding = onEnding;
    }

    /**
     * Starts listening to the hub.
     *
     * @param launched whether the hub is in a launcher rather than in PE 0
     */
    public static ProcessJob start(HubClient client, boolean launched, Consumer<JobEnding> onEnding) {
        ProcessJob job = new ProcessJob(client, launched, onEnding);
        client.listen(job::received, job::lost, job::readerFailed);
        return job;
    }

    @Override
    public int rank() {
        return client.rank();
    }

    @Override
    public int size() {
        return client.size();
    }

    @Override
    public boolean ownsProcess() {
        return true;
    }

    @Override
    public JobSecret secret() {
        return client.secret();
    }

    @Override
    public List<String> exchange(String value) {
        if (value.length() > HubMessage.MAX_TEXT) {
            throw new IllegalArgumentException(
                    "a value of " + value.length() + " chars exceeds " + HubMessage.MAX_TEXT);
        }
        if (needsTree) {
            needsTree = false;
            formTree();
        }
        return gather(relay.hasParent() ? HubMessageKind.OFFER_RELAYED : HubMessageKind.OFFER, value);
    }

    private void formTree() {
        String parent = gather(HubMessageKind.OFFER_TO_CHILDREN, relay.listen()).getFirst();
        CompletableFuture<Void> formed = relay.connect(parent, this::received, this::wake);
        var _ = formed.thenRun(this::wake);
        await(formed::isDone, Deadline.NEVER);
        forwarding = true;
    }

    private List<String> gather(HubMessageKind offer, String value) {
        exchanging = true;
        client.send(HubMessage.of(offer, value));
        if (offer == HubMessageKind.OFFER_RELAYED) {
            awaitOrReportStall(() -> values != null || !relay.hasParent());
            if (values == null) {
                client.send(HubMessage.of(HubMessageKind.RESEND));
            }
        }
        awaitOrReportStall(() -> values != null);
        exchanging = false;
        List<String> all = values;
        values = null;
        if (all != null) {
            return all;
        }
        JobEnding cause = ending;
        throw cause != null ? cause.toFault() : new Fault(Fault.FaultKind.EXITED, "This JVM is shutting down.");
    }

    private void awaitOrReportStall(BooleanSupplier condition) {
        if (!await(condition, Deadline.ofLimit(patience))) {
            reportStall("PE " + rank() + " has waited for " + BootstrapSettings.formatDuration(patience)
                    + " (shmem_stall_timeout). The job carries on; its PEs are here:");
            await(condition, Deadline.NEVER);
        }
    }

    private synchronized void wake() {
        notifyAll();
    }

    @Override
    public @Nullable JobEnding ending() {
        return ending;
    }

    @Override
    public void end(JobEnding cause) {
        if (ending == null) {
            client.send(HubMessage.of(cause));
            awaitEnding(cause);
        }
    }

    @Override
    public void finish() {
        client.send(HubMessage.of(HubMessageKind.FINISH));
        await(() -> finished, Deadline.NEVER);
        colocated.clear();
    }

    @Override
    public void onInquiry(Supplier<String> activity) {
        this.activity = activity;
    }

    @Override
    public void reportStall(String reason) {
        client.send(HubMessage.of(HubMessageKind.STALL, HubMessage.clip(reason)));
    }

    @Override
    public void watchExchanges(Duration patience) {
        this.patience = patience;
    }

    @Override
    public ConcurrentMap<Object, Object> colocated() {
        return colocated;
    }

    RelayNode relay() {
        return relay;
    }

    synchronized boolean isFinished() {
        return finished;
    }

    /** Enters the job again after {@link #finish}. */
    synchronized void rejoin() {
        if (!finished && ending == null) {
            throw Fault.badInput("This JVM is PE " + rank() + " of a job already, and a process can be only one PE."
                    + " Finish that first, or set bootstrap=threads for a separate job of threads.");
        }
        finished = false;
        activity = () -> STARTING;
        if (laterEnding != null) {
            // Any other PE may have left in good order, so none can be counted on to speak.
            adoptEnding(laterEnding, true);
        }
        client.join();
    }

    /** Tells the hub why this JVM shuts down without finish(). */
    void reportShutdown(String why) {
        client.send(HubMessage.of(HubMessageKind.SHUTDOWN, HubMessage.clip(why)));
        // A launcher's choice of ending waits for this very exit.
        if (!launched) {
            awaitEnding(JobEnding.failure(rank(), HubClient.name(rank()) + " " + why, ""));
        }
    }

    public synchronized void close() {
        closed = true;
        notifyAll();
        client.close();
        relay.close();
    }

    private synchronized void awaitEnding(JobEnding own) {
        await(() -> false, Deadline.after(ENDING_WAIT));
        // Once the shutdown hook has hung up, what fails here is only an echo of that exit.
        adoptEnding(own, !closed);
    }

    private synchronized void received(HubMessage message) {
        switch (message.kind()) {
            case VALUES -> {
                if (forwarding) {
                    relay.forward(message);
                }
                values = message.texts();
            }
            case FINISH -> finished = true;
            case FAILURE, EXIT -> adoptEnding(message.toEnding(), false);
            case QUESTION -> Thread.ofPlatform().daemon().name("jshmem-answer").start(() -> answer(message.number()));
            default -> lost(new IOException("it sent " + message.kind()));
        }
        notifyAll();
    }

    private void answer(int inquiry) {
        String doing = exchanging ? "waits for all PEs to start or finish" : activity.get();
        client.send(new HubMessage(HubMessageKind.ANSWER, rank(), inquiry, List.of(HubMessage.clip(doing))));
    }

    private synchronized void lost(IOException cause) {
        if (closed) {
            return;
        }
        if (cause instanceof AlteredTrafficException) {
            // The hub shows it, as it does every ending that it hears of.
            adoptEnding(client.reportAlteredTraffic(), false);
            return;
        }
        String hub = launched ? "The launcher" : "PE 0";
        int culprit = launched ? -1 : 0;
        JobEnding loss = Sockets.hungUp(cause)
                ? JobEnding.failure(culprit, hub + " is gone: it exited, was killed, or crashed", "")
                : JobEnding.failure(
                        culprit,
                        hub + " is unreachable from " + HubClient.name(rank()) + ": " + cause.getMessage(),
                        HubClient.CUT_OFF);
        if (finished && !launched) {
            // PE 0 is free to exit first. That matters only if this PE joins again.
            laterEnding = loss;
        } else {
            // With no hub to speak once for all, the PE least likely to share its host does.
            adoptEnding(loss, rank() == size() - 1);
        }
    }

    /** With nobody reading from the hub, no exchange would return and no ending would arrive. */
    private void readerFailed(Throwable cause) {
        MemoryReserve.release();
        adoptEnding(
                JobEnding.failure(rank(), HubClient.name(rank()) + " cannot listen to its job: " + cause, ""), true);
    }

    private synchronized void adoptEnding(JobEnding cause, boolean show) {
        if (ending == null) {
            if (show) {
                cause.show();
            }
            ending = cause;
            onEnding.accept(cause);
            // Hanging up tells the hub that the news has arrived.
            close();
        }
    }

    /** Waits until the condition holds or the connection is closed; false if time is up first. An interrupt stays pending. */
    private synchronized boolean await(BooleanSupplier condition, Deadline deadline) {
        boolean interrupted = false;
        while (!condition.getAsBoolean() && !closed && !deadline.hasPassed()) {
            try {
                wait(deadline.millisLeft());
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return condition.getAsBoolean() || closed;
    }
}
