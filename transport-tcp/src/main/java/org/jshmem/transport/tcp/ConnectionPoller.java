package org.jshmem.transport.tcp;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.mca.errors.Quietly;
import org.jshmem.memheap.PeHeap;
import org.jshmem.net.AlteredTrafficException;
import org.jshmem.net.SocketIo;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.SpinLock;
import org.jshmem.spml.TransportProgress;
import org.jspecify.annotations.Nullable;

/** A PE's connections, as waiting threads poll them. Nothing that a poll does grows with the number of idle ones. */
final class ConnectionPoller implements TransportProgress {
    /** Up to this many, a read on each costs less than a select and then a read. */
    private static final int MAX_POLLED_DIRECTLY = 3;

    private final PeEnvironment me;
    private final AgentSelector agentSelector;
    private final BufferPool pool;
    private final boolean usesNativeCalls;
    private final SpinLock selecting = new SpinLock();
    private final Consumer<SelectionKey> collect = this::collect;
    private final AtomicReference<@Nullable JobEnding> loss = new AtomicReference<>();

    /** The connections that may have something to send. Guarded by itself. */
    private final Deque<PeerConnection> unsent = new ArrayDeque<>();

    /** The sockets that the selector will need if it is ever opened. The agent's. */
    private final List<Registration> unregistered = new ArrayList<>();

    private volatile int unsentCount;
    private volatile boolean backlog;
    private volatile boolean needsCleanup;
    private volatile PeerConnection[] connected = {};

    /**
     * Null until there are too many connections to read each in turn. The agent's selector cannot be used for this,
     * because {@code selectNow} would block for as long as the agent sleeps in it.
     */
    private volatile @Nullable Selector selector;

    /** Guarded by {@code selecting}. */
    private boolean selectionMoved;

    private record Registration(PeerConnection connection, SocketChannel socket) {}

    ConnectionPoller(PeEnvironment me, AgentSelector agentSelector) {
        this.me = me;
        this.agentSelector = agentSelector;
        this.pool = BufferPool.join(me);
        this.usesNativeCalls = me.settings().get(TcpComponent.NATIVE_CALLS) && NativeSocketIo.isAllowed();
    }

    PeHeap heap() {
        return me.heap();
    }

    boolean usesNativeCalls() {
        return usesNativeCalls;
    }

    BufferPool pool() {
        return pool;
    }

    /** Called by the agent. */
    void add(PeerConnection connection, SocketChannel socket, UnaryOperator<SocketIo> protection) throws IOException {
        connection.connect(socket, protection);
        unregistered.add(new Registration(connection, socket));
        PeerConnection[] more = Arrays.copyOf(connected, connected.length + 1);
        more[connected.length] = connection;
        connected = more;
        if (selector == null && more.length > MAX_POLLED_DIRECTLY) {
            selector = Selector.open();
        }
        if (selector != null) {
            register(selector);
        }
        connection.flush();
    }

    @Override
    public boolean poll() {
        agentSelector.notePoll();
        boolean moved = flush();
        PeerConnection[] connections = connected;
        if (connections.length > MAX_POLLED_DIRECTLY) {
            return select() || moved;
        }
        for (PeerConnection connection : connections) {
            moved |= connection.receive();
        }
        return moved;
    }

    @Override
    public void handOver() {
        agentSelector.handOver();
    }

    /** Gives each connection that has something to send one turn, and returns whether any byte went. */
    boolean flush() {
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
        agentSelector.noteUnsent();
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

    /** Asks the agent to call {@link #cleanUp} now and then. */
    void requestCleanup() {
        if (!needsCleanup) {
            needsCleanup = true;
            agentSelector.wakeAgent();
        }
    }

    boolean needsCleanup() {
        return needsCleanup;
    }

    /** Forgets closed connections, and frees what idle ones no longer need. Called by the agent. */
    void cleanUp() {
        needsCleanup = false;
        List<PeerConnection> open = new ArrayList<>();
        for (PeerConnection connection : connected) {
            if (connection.isClosed()) {
                connection.release();
            } else {
                open.add(connection);
                if (connection.cleanUp()) {
                    needsCleanup = true;
                }
            }
        }
        connected = open.toArray(new PeerConnection[0]);
        unregistered.removeIf(waiting -> waiting.connection.isClosed());
        // A closed socket keeps its descriptor until each selector has run once more.
        if (select()) {
            me.waiter().wake();
        }
    }

    /** Called under a connection's lock. The agent reports the loss, once a better cause has had time to show. */
    void lost(PeerConnection connection, IOException cause) {
        boolean faulty = cause instanceof ProtocolException;
        JobEnding ending = describeLoss(connection.peer, cause);
        if (faulty) {
            // Before the socket closes, or the peer's report of that could come first.
            me.job().end(ending);
        }
        loss.compareAndSet(null, ending);
        agentSelector.wakeAgent();
    }

    /** The first connection that was lost, if any. */
    @Nullable
    JobEnding loss() {
        return loss.get();
    }

    /** Called once the agent has stopped. */
    void close() {
        for (PeerConnection connection : connected) {
            connection.release();
        }
        connected = new PeerConnection[0];
        Selector open = selector;
        if (open != null) {
            Quietly.close(open);
        }
        pool.leave(me);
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

    private void register(Selector open) {
        for (Registration waiting : unregistered) {
            try {
                waiting.socket.register(open, SelectionKey.OP_READ, waiting.connection);
            } catch (ClosedChannelException _) {
                // Whoever closed it has reported why.
            }
        }
        unregistered.clear();
    }

    private boolean select() {
        Selector open = selector;
        if (open == null || !selecting.tryLock()) {
            return false;
        }
        try {
            selectionMoved = false;
            open.selectNow(collect);
            return selectionMoved;
        } catch (IOException | ClosedSelectorException _) {
            // The transport has been closed, and the wait is about to learn why.
            return false;
        } finally {
            selecting.unlock();
        }
    }

    private void collect(SelectionKey key) {
        selectionMoved |= ((PeerConnection) key.attachment()).receive();
    }
}
