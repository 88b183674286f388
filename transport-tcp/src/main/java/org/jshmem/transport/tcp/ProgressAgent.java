package org.jshmem.transport.tcp;

import java.io.IOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.util.function.Consumer;
import org.agrona.concurrent.Agent;
import org.agrona.concurrent.AgentTerminationException;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.net.SocketIo;
import org.jshmem.spml.PeEnvironment;

/** Makes connections, and serves peers and sends what is held back whenever no waiter does. */
final class ProgressAgent implements Agent {
    /** A lost connection usually means a dead peer, whose own cause of death is the better report. */
    private static final long LOSS_GRACE_NANOS = 500_000_000;

    /** Sending more often than this would take the place of the sender's own coalescing. */
    private static final long LINGER_NANOS = 900_000;

    /** Half the shortest delay that is timed. A thousand agents in one JVM cannot afford to wake much more often. */
    private static final long TIMER_MILLIS = 125;

    /** The pace of fillers. What is unused for this long, or at most twice as long, is given back too. */
    private static final long CLEANUP_MILLIS = SocketIo.FILLER_MILLIS;

    private final PeEnvironment me;
    private final AgentSelector agentSelector;
    private final ConnectionPoller connections;
    private final Connector connector;
    private final Runnable cleanup;
    private final Consumer<SelectionKey> onReady = this::onReady;
    private volatile boolean closeExpected;
    private volatile boolean stopped;
    private boolean lossSeen;
    private boolean lossReported;
    private long lossTime;
    private long lastFlush = System.nanoTime() - LINGER_NANOS;
    private long lastCleanup = System.nanoTime();
    private boolean moved;

    ProgressAgent(
            PeEnvironment me,
            AgentSelector agentSelector,
            ConnectionPoller connections,
            Connector connector,
            Runnable cleanup) {
        this.me = me;
        this.agentSelector = agentSelector;
        this.connections = connections;
        this.connector = connector;
        this.cleanup = cleanup;
    }

    @Override
    public String roleName() {
        return "jshmem-tcp-" + me.rank();
    }

    @Override
    public int doWork() throws IOException {
        if (stopped) {
            throw new AgentTerminationException();
        }
        moved = false;
        boolean calling = connector.advance();
        long limit = watchLoss() || calling ? TIMER_MILLIS : connections.needsCleanup() ? CLEANUP_MILLIS : 0;
        agentSelector.rest(connections, limit, onReady);
        if (connections.takeBacklog() || System.nanoTime() - lastFlush >= LINGER_NANOS) {
            lastFlush = System.nanoTime();
            // One turn moves a bounded amount, so keep going while the sockets take more.
            while (connections.flush() && connections.takeBacklog() && !stopped) {
                moved = true;
                agentSelector.selector.selectNow(onReady);
            }
        }
        if (connections.needsCleanup() && System.nanoTime() - lastCleanup >= CLEANUP_MILLIS * 1_000_000) {
            lastCleanup = System.nanoTime();
            cleanup.run();
        }
        if (moved) {
            me.waiter().wake();
        }
        return 1;
    }

    void expectClose() {
        closeExpected = true;
    }

    void stop() {
        stopped = true;
        agentSelector.wakeAgent();
    }

    private void onReady(SelectionKey key) {
        try {
            if (key.attachment() instanceof PeerConnection connection) {
                moved |= connection.receive();
            } else {
                connector.onReady(key);
                moved = true;
            }
        } catch (CancelledKeyException _) {
            // Another key's handler has closed this one.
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
