package org.jshmem.frames;

import java.io.Closeable;
import java.io.IOException;
import java.net.ProtocolException;
import org.jshmem.mca.errors.Quietly;
import org.jshmem.net.SocketIo;
import org.jshmem.spml.SpinLock;
import org.jspecify.annotations.Nullable;

/**
 * One connection to a peer, which carries requests and replies both ways. No method waits: a {@code try} method fails
 * when the buffer or the window is full. Frames may be queued before the socket is there.
 */
public final class PeerConnection {
    /** Returned instead of a ticket when there was no room for the request. */
    static final long NO_TICKET = -1;

    /** How many requests may be under way before a non-blocking one must wait. */
    private static final int WINDOW = 1024;

    /** The same for indexed gets, whose replies take memory at the target. */
    private static final int INDEXED_WINDOW = 128;

    /** Bounds one thread's turn at a connection, so that a long stream does not starve the others. */
    private static final int MAX_WRITES = 4;

    public final int peer;
    public final int context;
    final PendingRequests requests;

    private final ConnectionSet owner;
    private final boolean servesOnly;
    private final SpinLock sendLock = new SpinLock();
    private final SpinLock receiveLock = new SpinLock();
    private final FrameSender sender;
    private final FrameReceiver receiver;
    private final ReplyQueue replies;

    private volatile @Nullable Closeable channel;
    private volatile @Nullable SocketIo io;
    private volatile boolean closed;

    // The send lock guards these three. The last two have a bit for each kind of traffic, the program's and the
    // library's, which is the mask of that kind's PeersAwaitingQuiet.

    /** Whether this connection is in its owner's list of those that have something to send. */
    private boolean listed;

    /**
     * The kinds of traffic that have queued a put or an update since the last request. Such frames get no reply, so a
     * quiet must send a request after them to learn that they are done.
     */
    private int unacknowledged;

    /** The kinds of traffic whose next quiet must visit this peer. */
    private int awaitingQuiet;

    /**
     * Makes a connection that has no socket yet.
     *
     * @param servesOnly whether it only answers one of the peer's contexts, which may close it at any time
     */
    public PeerConnection(ConnectionSet owner, int peer, int context, boolean servesOnly) {
        this.owner = owner;
        this.peer = peer;
        this.context = context;
        this.servesOnly = servesOnly;
        this.requests = new PendingRequests(owner::requestCleanup);
        this.replies = new ReplyQueue(owner.heap(), owner::requestCleanup);
        this.sender = new FrameSender(owner.heap(), owner.pool(), owner.sendsArrays());
        this.receiver = new FrameReceiver(owner.heap(), owner.pool(), requests, replies, owner);
    }

    /** Gives it its stream, and what to close with it. */
    public void connect(SocketIo stream, Closeable socket) {
        channel = socket;
        io = stream;
    }

    boolean isConnected() {
        return io != null;
    }

    public boolean isClosed() {
        return closed;
    }

    /** Closes the socket. The caller holds neither lock. The transport then calls {@link #release}. */
    void close() {
        io = null;
        closed = true;
        // Waits for the calls that still use its descriptor.
        sendLock.lock();
        sendLock.unlock();
        receiveLock.lock();
        receiveLock.unlock();
        Closeable socket = channel;
        if (socket != null) {
            Quietly.close(socket);
        }
    }

    /** Closes it, and gives the buffers back. No thread uses the heap through this connection afterwards. */
    public void release() {
        close();
        receiveLock.lock();
        receiver.release();
        receiveLock.unlock();
        sendLock.lock();
        sender.release();
        sendLock.unlock();
    }

    /** Queues a STORE or UPDATE. */
    boolean tryPost(long head, long value, PeersAwaitingQuiet traffic) {
        sendLock.lock();
        try {
            boolean added = sender.tryAppend(head, value, FrameLayout.HEADER);
            if (added) {
                afterQueueing(traffic, traffic.mask);
            }
            return added;
        } finally {
            sendLock.unlock();
        }
    }

    /** Queues as much of a put as fits, and returns how many bytes that was: all, or whole words. */
    long tryPut(long head, Object local, long at, long bytes, PeersAwaitingQuiet traffic) {
        sendLock.lock();
        try {
            long piece = sender.appendPayload(head, local, at, bytes);
            afterQueueing(traffic, traffic.mask);
            return piece;
        } finally {
            sendLock.unlock();
        }
    }

    /**
     * Large puts are sent straight from their sources. This returns a mark for those that are queued now, and
     * {@link #hasSent} says when they have all gone, so that their sources may change.
     */
    long sourceMark() {
        sendLock.lock();
        try {
            return sender.inPlaceQueued();
        } finally {
            sendLock.unlock();
        }
    }

    boolean hasSent(long sourceMark) {
        return sender.inPlaceSent() >= sourceMark;
    }

    /**
     * Queues a frame that gets a reply, and returns its ticket.
     *
     * @param blocking whether the caller waits for the reply, and so cannot flood the peer. Such a frame goes at once
     * @param sleeper the thread that the reply is to wake, if any
     */
    long tryRequest(
            long head,
            long value,
            long expected,
            @Nullable Object local,
            long at,
            long size,
            boolean blocking,
            @Nullable Thread sleeper,
            PeersAwaitingQuiet traffic) {
        sendLock.lock();
        try {
            if (requests.queue.size() >= (blocking ? FrameLayout.MAX_REQUESTS : WINDOW)
                    || !sender.tryAppend(head, value, FrameLayout.FETCH_BYTES)) {
                return NO_TICKET;
            }
            if (FrameLayout.type(head) == FrameLayout.FETCH) {
                sender.append(expected);
            }
            unacknowledged = 0;
            long ticket = requests.add(local, at, size, sleeper);
            if (blocking) {
                markAwaitingQuiet(traffic);
                transmit();
            } else {
                afterQueueing(traffic, 0);
            }
            return ticket;
        } finally {
            sendLock.unlock();
        }
    }

    /** Queues a GET_INDEXED or an UPDATE_INDEXED, whose local side gets the elements or has the operands. */
    boolean tryIndexed(
            long head, long[] indices, int from, int count, Object local, long at, PeersAwaitingQuiet traffic) {
        boolean get = FrameLayout.type(head) == FrameLayout.GET_INDEXED;
        int width = FrameLayout.width(head);
        sendLock.lock();
        try {
            if ((get && requests.queue.size() >= INDEXED_WINDOW)
                    || !sender.tryAppend(head, count, FrameLayout.HEADER + (get ? 1 : 2) * count * Long.BYTES)) {
                return false;
            }
            sender.append(indices, from, count);
            if (get) {
                unacknowledged = 0;
                requests.add(local, at, (long) count * width, null);
            } else {
                sender.appendOperands(local, at, width, count);
            }
            afterQueueing(traffic, get ? 0 : traffic.mask);
            return true;
        } finally {
            sendLock.unlock();
        }
    }

    /**
     * Returns the ticket of a request whose reply will show that all operations of this traffic are done. If no such
     * request has been queued, it queues a FLUSH.
     */
    long tryRequestAcknowledgement(PeersAwaitingQuiet traffic) {
        sendLock.lock();
        try {
            if ((unacknowledged & traffic.mask) == 0) {
                return requests.queue.added();
            }
        } finally {
            sendLock.unlock();
        }
        return tryRequest(FrameLayout.head(FrameLayout.FLUSH, 0), 0, 0, null, 0, 0, true, null, traffic);
    }

    /** Whether all that this traffic has queued is known to be done. */
    boolean isSettled(PeersAwaitingQuiet traffic) {
        sendLock.lock();
        try {
            return (unacknowledged & traffic.mask) == 0 && requests.queue.size() == 0;
        } finally {
            sendLock.unlock();
        }
    }

    /** Takes this peer out of the set, unless more has been queued since the acknowledgement. */
    void markQuiet(PeersAwaitingQuiet traffic) {
        sendLock.lock();
        try {
            if ((awaitingQuiet & ~unacknowledged & traffic.mask) != 0 && requests.queue.size() == 0) {
                awaitingQuiet &= ~traffic.mask;
                traffic.remove(peer);
            }
        } finally {
            sendLock.unlock();
        }
    }

    /** Sends what the socket will take, and returns whether any byte went. */
    public boolean flush() {
        sendLock.lock();
        try {
            return transmit();
        } finally {
            sendLock.unlock();
        }
    }

    /**
     * As {@link #flush}, for the owner, which has just taken this connection off its list. If another thread is
     * sending, it only puts the connection back on the list.
     */
    boolean flushListed() {
        if (!sendLock.tryLock()) {
            owner.noteUnsent(this);
            return false;
        }
        try {
            listed = false;
            return transmit();
        } finally {
            sendLock.unlock();
        }
    }

    /** Handles what has arrived, unless another thread is at it. Returns whether any byte came. */
    public boolean receive() {
        if (!receiveLock.tryLock()) {
            return false;
        }
        boolean moved = false;
        try {
            SocketIo socket = io;
            moved = socket != null && receiver.receiveFrom(socket);
        } catch (IOException e) {
            fail(e);
        } finally {
            receiveLock.unlock();
        }
        if (closed) {
            close();
        }
        if (moved && !replies.isEmpty()) {
            flush();
        }
        return moved;
    }

    /**
     * Frees what a burst of requests left behind once it is over, and sends the filler that follows encrypted traffic.
     * Returns whether to call again.
     */
    public boolean cleanUp() {
        boolean again;
        sendLock.lock();
        try {
            again = requests.queue.trim();
            again |= sendFillerIfIdle();
        } finally {
            sendLock.unlock();
        }
        receiveLock.lock();
        again |= replies.queue.trim();
        receiveLock.unlock();
        return again;
    }

    private boolean sendFillerIfIdle() {
        SocketIo socket = io;
        try {
            boolean again = socket != null && socket.sendFillerIfIdle();
            if (socket != null && socket.hasBufferedOutput()) {
                listAsUnsent();
            }
            return again;
        } catch (IOException e) {
            fail(e);
            return false;
        }
    }

    private void afterQueueing(PeersAwaitingQuiet traffic, int nowUnacknowledged) {
        unacknowledged |= nowUnacknowledged;
        markAwaitingQuiet(traffic);
        listAsUnsent();
    }

    private void markAwaitingQuiet(PeersAwaitingQuiet traffic) {
        if ((awaitingQuiet & traffic.mask) == 0) {
            awaitingQuiet |= traffic.mask;
            traffic.add(peer);
        }
    }

    private void listAsUnsent() {
        if (!listed) {
            listed = true;
            owner.noteUnsent(this);
        }
    }

    private boolean transmit() {
        SocketIo socket = io;
        if (socket == null) {
            return false;
        }
        boolean moved = false;
        try {
            int writes = 0;
            do {
                replies.drainInto(sender);
                moved |= sender.sendTo(socket);
            } while (!replies.isEmpty() && sender.isEmpty() && ++writes < MAX_WRITES);
        } catch (IOException e) {
            fail(e);
            return moved;
        }
        if (moved && socket.isEncrypted()) {
            owner.requestCleanup();
        }
        if (!sender.isEmpty() || !replies.isEmpty() || socket.hasBufferedOutput()) {
            owner.noteBacklog();
            listAsUnsent();
        }
        return moved;
    }

    /** Called under a lock, so it leaves closing the socket to {@link #receive} or {@link #release}. */
    private void fail(IOException cause) {
        if (!closed && (!servesOnly || cause instanceof ProtocolException)) {
            owner.lost(this, cause);
        }
        io = null;
        closed = true;
        owner.requestCleanup();
    }
}
