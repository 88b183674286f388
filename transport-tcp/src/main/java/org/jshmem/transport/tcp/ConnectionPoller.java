package org.jshmem.transport.tcp;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.net.ProtocolException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.mca.errors.Quietly;
import org.jshmem.memheap.PeHeap;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.TransportProgress;
import org.jspecify.annotations.Nullable;

/** A PE's connected links, as waiting threads poll them. */
final class ConnectionPoller implements TransportProgress {
    /** Up to this many, a read on each costs less than a select and then a read. */
    private static final int FEW = 3;

    private final PeEnvironment me;
    private final AgentSelector agentSelector;
    private final int bufferBytes;
    private final Arena arena = Arena.ofShared();

    /** Not the agent's selector: selectNow would block behind the agent's select. */
    private final Selector selector;

    private final SpinLock selecting = new SpinLock();
    private final Consumer<SelectionKey> collect = this::collect;
    private final List<SocketChannel> sockets = new ArrayList<>();
    private final AtomicReference<@Nullable JobEnding> loss = new AtomicReference<>();
    private volatile PeerConnection[] connected = {};

    /** Guarded by {@code selecting}. */
    private boolean selectionMoved;

    ConnectionPoller(PeEnvironment me, AgentSelector agentSelector) throws IOException {
        this.me = me;
        this.agentSelector = agentSelector;
        this.bufferBytes = me.settings().get(TcpComponent.BUFFER_SIZE).intValue();
        this.selector = Selector.open();
    }

    PeHeap heap() {
        return me.heap();
    }

    SocketBuffer newBuffer() {
        return new SocketBuffer(arena, bufferBytes);
    }

    /** Called by the agent. */
    void add(PeerConnection connection, SocketChannel socket) throws IOException {
        sockets.add(socket);
        socket.register(selector, SelectionKey.OP_READ, connection);
        connection.connect(socket);
        PeerConnection[] more = Arrays.copyOf(connected, connected.length + 1);
        more[connected.length] = connection;
        connected = more;
        connection.flush();
    }

    @Override
    public boolean poll() {
        agentSelector.notePoll();
        PeerConnection[] connections = connected;
        boolean moved = flush();
        if (connections.length > FEW) {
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

    boolean flush() {
        boolean moved = false;
        for (PeerConnection connection : connected) {
            moved |= connection.tryFlush();
        }
        return moved;
    }

    boolean anyUnsent() {
        for (PeerConnection connection : connected) {
            if (connection.hasUnsent()) {
                return true;
            }
        }
        return false;
    }

    boolean anyBacklog() {
        for (PeerConnection connection : connected) {
            if (connection.hasBacklog()) {
                return true;
            }
        }
        return false;
    }

    void noteUnsent() {
        agentSelector.noteUnsent();
    }

    /** Called under a link's lock. The agent reports a lost connection, once a better cause has had time to show. */
    void lost(PeerConnection connection, SocketChannel socket, IOException cause) {
        boolean faulty = cause instanceof ProtocolException;
        String problem = faulty ? " sent a faulty frame to " : " lost its connection to ";
        String summary = me.name(connection.peer) + problem + me.name(me.rank()) + ": " + cause.getMessage();
        JobEnding ending = JobEnding.failure(connection.peer, summary, "");
        if (faulty) {
            // Before the socket closes, or the peer's report of that could come first.
            me.job().end(ending);
        }
        Quietly.close(socket);
        loss.compareAndSet(null, ending);
        agentSelector.ring();
    }

    /** The first connection that was lost, if any. */
    @Nullable
    JobEnding loss() {
        return loss.get();
    }

    /** Called once the agent has stopped. */
    void close() {
        for (PeerConnection connection : connected) {
            connection.disconnect();
        }
        connected = new PeerConnection[0];
        sockets.forEach(Quietly::close);
        Quietly.close(selector);
        arena.close();
    }

    private boolean select() {
        if (!selecting.tryLock()) {
            return false;
        }
        try {
            selectionMoved = false;
            selector.selectNow(collect);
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
