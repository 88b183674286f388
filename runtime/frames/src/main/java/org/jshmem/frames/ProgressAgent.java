package org.jshmem.frames;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.net.SocketIo;
import org.jshmem.spml.PeEnvironment;

/** A thread that serves peers and sends what is held back whenever no waiter does. */
public final class ProgressAgent {
    /** A lost connection usually means a dead peer, whose own cause of death is the better report. */
    private static final long LOSS_GRACE_NANOS = 500_000_000;

    /** Sending more often than this would take the place of the sender's own coalescing. */
    private static final long LINGER_NANOS = 900_000;

    /** Half the shortest delay that is timed. A thousand agents in one JVM cannot afford to wake much more often. */
    private static final long TIMER_MILLIS = 125;

    /** The pace of fillers. What is unused for this long, or at most twice as long, is given back too. */
    private static final long CLEANUP_MILLIS = SocketIo.FILLER_MILLIS;

    private final PeEnvironment me;
    private final String name;
    private final ConnectionSet connections;
    private final AgentWork work;

    /** Made early: with no descriptor left, no class could be loaded to report that. */
    private final JobEnding failure;

    private CompletableFuture<Void> done = CompletableFuture.completedFuture(null);
    private volatile boolean closeExpected;
    private volatile boolean stopped;
    private boolean lossSeen;
    private boolean lossReported;
    private long lossTime;
    private long lastFlush = System.nanoTime() - LINGER_NANOS;
    private long lastCleanup = System.nanoTime();

    /** The thread is named after the transport. */
    public ProgressAgent(String transport, ConnectionSet connections, AgentWork work) {
        this.me = connections.me;
        this.name = "jshmem-" + transport + "-" + me.rank();
        this.connections = connections;
        this.work = work;
        this.failure = JobEnding.failure(
                me.rank(), me.name(me.rank()) + " cannot serve its peers: ", "Check 'ulimit -n' and the Java heap.");
    }

    /** Starts the thread, and makes every wait poll the connections. */
    public void start() {
        done = CompletableFuture.runAsync(
                this::run, task -> Thread.ofPlatform().daemon().name(name).start(task));
        me.waiter().addTransport(connections);
    }

    /** From here on, a peer that goes away has not failed. */
    public void expectClose() {
        closeExpected = true;
    }

    /** Returns when the thread has done its last work. */
    public void stop() {
        stopped = true;
        connections.pacing.wakeAgent();
        done.join();
    }

    private void run() {
        try {
            // An interrupt would end every rest at once.
            while (!stopped && !Thread.currentThread().isInterrupted()) {
                takeTurn();
            }
        } catch (IOException | RuntimeException | Error e) {
            String summary = failure.summary().concat(e.toString());
            me.job().end(new JobEnding(me.rank(), failure.status(), false, summary, failure.detail()));
        }
    }

    private void takeTurn() throws IOException {
        boolean timed = work.advance();
        long limit = watchLoss() || timed ? TIMER_MILLIS : connections.needsCleanup() ? CLEANUP_MILLIS : 0;
        boolean moved = connections.pacing.rest(connections, limit, work);
        if (connections.takeBacklog() || System.nanoTime() - lastFlush >= LINGER_NANOS) {
            lastFlush = System.nanoTime();
            // One turn moves a bounded amount, so keep going while the network takes more.
            while (connections.flush() && connections.takeBacklog() && !stopped) {
                moved = true;
                work.serveNow();
            }
        }
        if (connections.needsCleanup() && System.nanoTime() - lastCleanup >= CLEANUP_MILLIS * 1_000_000) {
            lastCleanup = System.nanoTime();
            connections.noteCleanupBegun();
            work.cleanUp();
        }
        if (moved) {
            me.waiter().wake();
        }
    }

    /** Returns whether a report is still to come. */
    private boolean watchLoss() {
        JobEnding loss = connections.loss();
        if (loss == null || lossReported || closeExpected) {
            return false;
        }
        if (!lossSeen) {
            lossSeen = true;
            lossTime = System.nanoTime();
        } else if (System.nanoTime() - lossTime > LOSS_GRACE_NANOS) {
            lossReported = true;
            me.job().end(loss);
        }
        return !lossReported;
    }
}
