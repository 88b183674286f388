package org.jshmem.transport.tcp;

import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import org.jshmem.spml.LocalBuffers;
import org.jspecify.annotations.Nullable;

/**
 * One connection to a peer, which carries requests and replies both ways. No method waits: a {@code try} method fails
 * when the buffer or the window is full. Frames may be queued before the socket is there.
 */
final class PeerConnection {
    /** What {@link #tryRequest} returns when there is no room. */
    static final long NO_TICKET = -1;

    /** A put is not cut into a piece smaller than this just to fill the buffer. */
    private static final int MIN_PIECE = 512;

    /** Bounds one thread's turn at a link, so that a long stream does not starve the others. */
    private static final int MAX_CALLS = 4;

    final int peer;
    final int context;
    final PendingRequests requests = new PendingRequests();

    private final ConnectionPoller owner;
    private final SpinLock sendLock = new SpinLock();
    private final SpinLock receiveLock = new SpinLock();
    private final SocketBuffer out;
    private final SocketBuffer in;
    private final ReplyQueue replies;
    private final FrameReceiver receiver;
    private volatile @Nullable SocketChannel channel;

    /** Whether frames or replies are waiting to go. Written under the send lock. */
    private volatile boolean unsent;

    /** Whether the last attempt to send left some of them. */
    private volatile boolean backlog;

    /** Whether a put or update that quiet must complete has followed the last request. Written under the send lock. */
    private volatile boolean dirty;

    PeerConnection(ConnectionPoller owner, int peer, int context) {
        this.owner = owner;
        this.peer = peer;
        this.context = context;
        this.out = owner.newBuffer();
        this.in = owner.newBuffer();
        this.replies = new ReplyQueue(owner.heap());
        this.receiver = new FrameReceiver(owner.heap(), requests, replies);
    }

    void connect(SocketChannel socket) {
        channel = socket;
    }

    /** Returns once no thread is using the socket or the heap through this link. */
    void disconnect() {
        channel = null;
        receiveLock.lock();
        receiveLock.unlock();
        sendLock.lock();
        sendLock.unlock();
    }

    boolean isConnected() {
        return channel != null;
    }

    /** Queues a STORE or UPDATE. */
    boolean tryPost(long head, long value, boolean tracked) {
        sendLock.lock();
        try {
            if (!reserve(FrameLayout.HEADER)) {
                return false;
            }
            out.append(head, value);
            queued(tracked);
            return true;
        } finally {
            sendLock.unlock();
        }
    }

    /** Queues as much of a put as fits, and returns how many bytes that was: all, or whole words. */
    long tryPut(long offset, Object local, long at, long bytes, boolean tracked) {
        sendLock.lock();
        try {
            out.growFor(bytes);
            if (!reserve(FrameLayout.HEADER + FrameLayout.padded((int) Math.min(bytes, MIN_PIECE)))) {
                return 0;
            }
            int piece = (int) Math.min(bytes, out.room() - FrameLayout.HEADER);
            // The copy comes first, so that a source which throws leaves no half frame.
            LocalBuffers.read(local, at, out.memory, out.tail + FrameLayout.HEADER, piece);
            out.append(FrameLayout.head(FrameLayout.PUT, offset), piece);
            out.tail += FrameLayout.padded(piece);
            queued(tracked);
            return piece;
        } finally {
            sendLock.unlock();
        }
    }

    /** Queues a frame that gets a reply, and returns its ticket. The last four are as in {@link PendingRequests#add}. */
    long tryRequest(long head, long value, long expected, @Nullable Object local, long at, long size, boolean claim) {
        sendLock.lock();
        try {
            if (!requests.hasRoom() || !reserve(FrameLayout.FETCH_BYTES)) {
                return NO_TICKET;
            }
            out.append(head, value);
            if (FrameLayout.type(head) == FrameLayout.FETCH) {
                out.append(expected);
            }
            queued(false);
            long ticket = requests.add(local, at, size, claim);
            // After the ticket, so that a quiet which finds the link clean also finds this request to wait for.
            if (dirty) {
                dirty = false;
            }
            return ticket;
        } finally {
            sendLock.unlock();
        }
    }

    /** Whether only a new request's reply would prove that the earlier puts and updates are complete. */
    boolean isDirty() {
        return dirty;
    }

    /** Sends what the socket will take. */
    void flush() {
        sendLock.lock();
        try {
            transmit();
        } finally {
            sendLock.unlock();
        }
    }

    /** The same, unless there is nothing to send or another thread is at it. Returns whether any byte went. */
    boolean tryFlush() {
        if (!unsent || !sendLock.tryLock()) {
            return false;
        }
        try {
            return transmit();
        } finally {
            sendLock.unlock();
        }
    }

    boolean hasUnsent() {
        return unsent && channel != null;
    }

    boolean hasBacklog() {
        return backlog;
    }

    /** Handles what has arrived, unless another thread is at it. Returns whether any byte came. */
    boolean receive() {
        if (!receiveLock.tryLock()) {
            return false;
        }
        boolean moved = false;
        try {
            SocketChannel socket = channel;
            for (int calls = 0; socket != null && calls < MAX_CALLS; calls++) {
                int count = in.receiveFrom(socket);
                if (count < 0) {
                    throw new EOFException("the other end closed it");
                }
                moved |= count > 0;
                receiver.consume(in);
                if (in.room() > 0) {
                    break;
                }
            }
        } catch (IOException e) {
            fail(e);
        } finally {
            receiveLock.unlock();
        }
        if (moved && !replies.isEmpty()) {
            flush();
        }
        return moved;
    }

    private boolean reserve(int bytes) {
        return out.room() >= bytes || out.grow();
    }

    private void queued(boolean tracked) {
        if (tracked && !dirty) {
            dirty = true;
        }
        if (!unsent) {
            unsent = true;
            owner.noteUnsent();
        }
    }

    private boolean transmit() {
        SocketChannel socket = channel;
        if (socket == null) {
            return false;
        }
        boolean moved = false;
        try {
            replies.drainInto(out);
            for (int calls = 0; calls < MAX_CALLS && out.size() > 0; calls++) {
                moved |= out.sendTo(socket);
                if (out.size() > 0) {
                    break;
                }
                replies.drainInto(out);
            }
        } catch (IOException e) {
            fail(e);
        }
        boolean left = out.size() > 0;
        if (left != backlog) {
            backlog = left;
        }
        if (left != unsent) {
            unsent = left;
            if (left) {
                owner.noteUnsent();
            }
        }
        return moved;
    }

    private void fail(IOException cause) {
        SocketChannel socket = channel;
        if (socket != null) {
            channel = null;
            owner.lost(this, socket, cause);
        }
    }
}
