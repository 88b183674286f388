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
import org.jshmem.bootstrap.Ending;
import org.jshmem.mca.Quietly;
import org.jshmem.memheap.Heap;
import org.jshmem.spml.Member;
import org.jshmem.spml.Progress;
import org.jspecify.annotations.Nullable;

/** A PE's connected links, as waiting threads poll them. */
final class Links implements Progress {
    /** Up to this many, a read on each costs less than a select and then a read. */
    private static final int FEW = 3;

    private final Member me;
    private final Alarm alarm;
    private final int bufferBytes;
    private final Arena arena = Arena.ofShared();

    /** Not the agent's selector: selectNow would block behind the agent's select. */
    private final Selector selector;

    private final SpinLock selecting = new SpinLock();
    private final Consumer<SelectionKey> collect = this::collect;
    private final List<SocketChannel> sockets = new ArrayList<>();
    private final AtomicReference<@Nullable Ending> loss = new AtomicReference<>();
    private volatile Link[] connected = {};

    /** Guarded by {@code selecting}. */
    private boolean selectionMoved;

    Links(Member me, Alarm alarm) throws IOException {
        this.me = me;
        this.alarm = alarm;
        this.bufferBytes = me.settings().get(TcpComponent.BUFFER_SIZE).intValue();
        this.selector = Selector.open();
    }

    Heap heap() {
        return me.heap();
    }

    Staging newStaging() {
        return new Staging(arena, bufferBytes);
    }

    /** Called by the agent. */
    void add(Link link, SocketChannel socket) throws IOException {
        sockets.add(socket);
        socket.register(selector, SelectionKey.OP_READ, link);
        link.connect(socket);
        Link[] more = Arrays.copyOf(connected, connected.length + 1);
        more[connected.length] = link;
        connected = more;
        link.flush();
    }

    @Override
    public boolean poll() {
        alarm.notePoll();
        Link[] links = connected;
        boolean moved = flush();
        if (links.length > FEW) {
            return select() || moved;
        }
        for (Link link : links) {
            moved |= link.receive();
        }
        return moved;
    }

    @Override
    public void handOver() {
        alarm.handOver();
    }

    boolean flush() {
        boolean moved = false;
        for (Link link : connected) {
            moved |= link.tryFlush();
        }
        return moved;
    }

    boolean anyUnsent() {
        for (Link link : connected) {
            if (link.hasUnsent()) {
                return true;
            }
        }
        return false;
    }

    boolean anyBacklog() {
        for (Link link : connected) {
            if (link.hasBacklog()) {
                return true;
            }
        }
        return false;
    }

    void noteUnsent() {
        alarm.noteUnsent();
    }

    /** Called under a link's lock. The agent reports a lost connection, once a better cause has had time to show. */
    void lost(Link link, SocketChannel socket, IOException cause) {
        boolean faulty = cause instanceof ProtocolException;
        String problem = faulty ? " sent a faulty frame to " : " lost its connection to ";
        String summary = me.name(link.peer) + problem + me.name(me.rank()) + ": " + cause.getMessage();
        Ending ending = Ending.failure(link.peer, summary, "");
        if (faulty) {
            // Before the socket closes, or the peer's report of that could come first.
            me.job().end(ending);
        }
        Quietly.close(socket);
        loss.compareAndSet(null, ending);
        alarm.ring();
    }

    /** The first connection that was lost, if any. */
    @Nullable
    Ending loss() {
        return loss.get();
    }

    /** Called once the agent has stopped. */
    void close() {
        for (Link link : connected) {
            link.disconnect();
        }
        connected = new Link[0];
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
        selectionMoved |= ((Link) key.attachment()).receive();
    }
}
