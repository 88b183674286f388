package org.jshmem.transport.tcp;

import java.io.IOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.util.function.Consumer;
import org.agrona.concurrent.Agent;
import org.agrona.concurrent.AgentTerminationException;
import org.jshmem.bootstrap.Ending;
import org.jshmem.spml.Member;

/** Makes connections, and serves peers and sends what is held back whenever no waiter does. */
final class ProgressAgent implements Agent {
    /** A lost connection usually means a dead peer, whose own cause of death is the better report. */
    private static final long LOSS_GRACE_NANOS = 500_000_000;

    /** Sending more often than this would take the place of the sender's own coalescing. */
    private static final long LINGER_NANOS = 900_000;

    private static final long TIMER_MILLIS = 20;

    private final Member me;
    private final Alarm alarm;
    private final Links links;
    private final Connector connector;
    private final Consumer<SelectionKey> onReady = this::onReady;
    private volatile boolean closeExpected;
    private volatile boolean stopped;
    private boolean lossSeen;
    private boolean lossReported;
    private long lossTime;
    private long lastFlush = System.nanoTime() - LINGER_NANOS;
    private boolean moved;

    ProgressAgent(Member me, Alarm alarm, Links links, Connector connector) {
        this.me = me;
        this.alarm = alarm;
        this.links = links;
        this.connector = connector;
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
        alarm.rest(links, watchLoss() || calling ? TIMER_MILLIS : 0, onReady);
        if (links.anyBacklog() || System.nanoTime() - lastFlush >= LINGER_NANOS) {
            lastFlush = System.nanoTime();
            // One turn moves a bounded amount, so keep going while the sockets take more.
            while (links.flush() && links.anyBacklog() && !stopped) {
                moved = true;
                alarm.selector.selectNow(onReady);
            }
        }
        if (moved) {
            me.waiting().wake();
        }
        return 1;
    }

    void expectClose() {
        closeExpected = true;
    }

    void stop() {
        stopped = true;
        alarm.ring();
    }

    private void onReady(SelectionKey key) {
        try {
            if (key.attachment() instanceof Link link) {
                moved |= link.receive();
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
        Ending loss = links.loss();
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
