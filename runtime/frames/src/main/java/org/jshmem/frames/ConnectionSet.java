package org.jshmem.frames;

import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicReference;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.memheap.PeHeap;
import org.jshmem.net.AlteredTrafficException;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.TransportProgress;
import org.jspecify.annotations.Nullable;

/**
 * What a PE's connections on one transport share: their buffers, the list of those that have something to send, and the
 * first loss. The transport's subclass adds the poll, which finds out what has arrived.
 */
public abstract class ConnectionSet implements TransportProgress, RegionDirectory {
    protected final PeEnvironment me;
    protected final AgentPacing pacing;

    /** Completes "over" in messages. */
    final String network;

    private final BufferPool pool;
    private final AtomicReference<@Nullable JobEnding> loss = new AtomicReference<>();

    /** The connections that may have something to send. Guarded by itself. */
    private final Deque<PeerConnection> unsent = new ArrayDeque<>();

    private volatile int unsentCount;
    private volatile boolean backlog;
    private volatile boolean needsCleanup;

    protected ConnectionSet(PeEnvironment me, String network, AgentPacing pacing, BufferPool pool) {
        this.me = me;
        this.network = network;
        this.pacing = pacing;
        this.pool = pool;
    }

    /** Whether a connection's stream can read a large payload straight from a Java array. */
    protected abstract boolean sendsArrays();

    PeHeap heap() {
        return me.heap();
    }

    public BufferPool pool() {
        return pool;
    }

    @Override
    public void handOver() {
        pacing.handOver();
    }

    /** Gives each connection that has something to send one turn, and returns whether any byte went. */
    public boolean flush() {
        boolean moved = false;
        for (int turns = unsentCount; turns > 0; turns--) {
            PeerConnection connection = takeUnsent();
            moved |= connection != null && connection.flushListed();
        }
        return moved;
    }

    boolean anyUnsent() {
        return unsentCount > 0;
    }

    void noteUnsent(PeerConnection connection) {
        synchronized (unsent) {
            unsent.addLast(connection);
            unsentCount = unsent.size();
        }
        pacing.noteUnsent();
    }

    /** Notes that a socket did not take all that was offered. */
    void noteBacklog() {
        backlog = true;
    }

    /** Whether that has happened since the last call. */
    boolean takeBacklog() {
        boolean noted = backlog;
        backlog = false;
        return noted;
    }

    /** Asks the agent to call {@link AgentWork#cleanUp} now and then. */
    public void requestCleanup() {
        if (!needsCleanup) {
            needsCleanup = true;
            pacing.wakeAgent();
        }
    }

    boolean needsCleanup() {
        return needsCleanup;
    }

    void noteCleanupBegun() {
        needsCleanup = false;
    }

    /** Called under a connection's lock. The agent reports the loss, once a better cause has had time to show. */
    protected void lost(PeerConnection connection, IOException cause) {
        boolean faulty = cause instanceof ProtocolException;
        JobEnding ending = describeLoss(connection.peer, cause);
        if (faulty) {
            // Before the socket closes, or the peer's report of that could come first.
            me.job().end(ending);
        }
        lost(ending);
    }

    /** Has the agent end the job like this, unless a better cause shows in the meantime. */
    public void lost(JobEnding ending) {
        loss.compareAndSet(null, ending);
        pacing.wakeAgent();
    }

    /** The first connection that was lost, if any. */
    protected @Nullable JobEnding loss() {
        return loss.get();
    }

    private JobEnding describeLoss(int peer, IOException cause) {
        if (cause instanceof AlteredTrafficException) {
            return JobEnding.failure(
                    peer,
                    me.name(peer) + " sent data that was altered on its way to " + me.name(me.rank()),
                    AlteredTrafficException.ADVICE);
        }
        String problem = cause instanceof ProtocolException ? " sent a faulty frame to " : " lost its connection to ";
        return JobEnding.failure(peer, me.name(peer) + problem + me.name(me.rank()) + ": " + cause.getMessage(), "");
    }

    private @Nullable PeerConnection takeUnsent() {
        synchronized (unsent) {
            PeerConnection connection = unsent.pollFirst();
            unsentCount = unsent.size();
            return connection;
        }
    }
}
