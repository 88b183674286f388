package org.jshmem.transport.tcp;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jshmem.frames.AgentPacing;
import org.jshmem.frames.BufferPool;
import org.jshmem.frames.ConnectionSet;
import org.jshmem.frames.PeerConnection;
import org.jshmem.mca.errors.Quietly;
import org.jshmem.net.ChannelSocketIo;
import org.jshmem.net.SocketIo;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.SpinLock;
import org.jspecify.annotations.Nullable;

/** A PE's connections, as waiting threads poll them. Nothing that a poll does grows with the number of idle ones. */
final class ConnectionPoller extends ConnectionSet {
    /** Up to this many, a read on each costs less than a select and then a read. */
    private static final int MAX_POLLED_DIRECTLY = 3;

    private final SpinLock selecting = new SpinLock();
    private final Consumer<SelectionKey> collect = this::collect;
    private final boolean usesNativeCalls;

    /** The sockets that the selector will need if it is ever opened. The agent's. */
    private final List<UnregisteredSocket> unregistered = new ArrayList<>();

    private volatile PeerConnection[] connected = {};

    /**
     * Null until there are too many connections to read each in turn. The agent's selector cannot be used for this,
     * because {@code selectNow} would block for as long as the agent sleeps in it.
     */
    private volatile @Nullable Selector selector;

    /** Guarded by {@code selecting}. */
    private boolean selectionMoved;

    private record UnregisteredSocket(PeerConnection connection, SocketChannel socket) {}

    ConnectionPoller(PeEnvironment me, AgentPacing pacing) {
        super(me, "TCP", pacing, joinPool(me));
        this.usesNativeCalls = me.settings().get(TcpComponent.NATIVE_CALLS) && NativeSocketIo.isAllowed();
    }

    private static BufferPool joinPool(PeEnvironment me) {
        return BufferPool.join(
                me,
                "tcp",
                me.settings().get(TcpComponent.BUFFER_SIZE).intValue(),
                me.settings().get(TcpComponent.POOL_SIZE));
    }

    /** The JDK's channel cannot read an array. */
    @Override
    protected boolean sendsArrays() {
        return usesNativeCalls;
    }

    /** Called by the agent. */
    void add(PeerConnection connection, SocketChannel socket, UnaryOperator<SocketIo> protection) throws IOException {
        SocketIo plain = usesNativeCalls ? new NativeSocketIo(socket) : new ChannelSocketIo(socket);
        connection.connect(protection.apply(plain), socket);
        unregistered.add(new UnregisteredSocket(connection, socket));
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
        pacing.notePoll();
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

    /** Forgets closed connections, and frees what idle ones no longer need. Called by the agent. */
    void cleanUp() {
        List<PeerConnection> open = new ArrayList<>();
        for (PeerConnection connection : connected) {
            if (connection.isClosed()) {
                connection.release();
            } else {
                open.add(connection);
                if (connection.cleanUp()) {
                    requestCleanup();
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
        pool().leave(me);
    }

    private void register(Selector open) {
        for (UnregisteredSocket waiting : unregistered) {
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
