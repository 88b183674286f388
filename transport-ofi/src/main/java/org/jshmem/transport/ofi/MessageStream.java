package org.jshmem.transport.ofi;

import java.net.ProtocolException;
import org.jshmem.net.SocketIo;
import org.jshmem.net.SocketRange;
import org.jshmem.transport.ofi.MessageLayout.MessageToken;
import org.jspecify.annotations.Nullable;

/**
 * An ordered stream of bytes to and from one peer, made of messages that may complete in any order. The connection's
 * send lock guards the writing, and the poller's lock guards the reading.
 *
 * <p>A provider keeps the messages for which no buffer is ready, without limit and in pinned memory. So a sender may be
 * only {@link #WINDOW} messages ahead of what its peer has consumed.
 */
final class MessageStream implements SocketIo {
    /** A power of two. */
    static final int WINDOW = 16;

    /** How a stream's messages leave. */
    interface MessageSender {
        /** Sends so many bytes of the operation's buffer, if it can now. Either way the operation is no longer the caller's. */
        boolean trySend(FabricOperation message, int bytes);
    }

    private final int self;
    private final MessageToken peerToken;
    private final OperationPool sends;
    private final MessageSender sender;

    /** The messages that have come and have not been read to their end, by their numbers. */
    private final @Nullable FabricOperation[] arrived = new FabricOperation[WINDOW];

    private int readOffset = MessageLayout.HEADER;
    private int sent;
    private volatile int consumed;
    private volatile int reported;
    private volatile int consumedByPeer;

    MessageStream(int self, MessageToken peerToken, OperationPool sends, MessageSender sender) {
        this.self = self;
        this.peerToken = peerToken;
        this.sends = sends;
        this.sender = sender;
    }

    /** Takes a message from the peer, and releases it once it has been read. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // Only the poller writes it.
    void accept(FabricOperation message) throws ProtocolException {
        consumedByPeer += Math.max(0, MessageLayout.consumedBeyond(message.buffer, consumedByPeer));
        if (message.bytes == MessageLayout.HEADER) {
            message.release();
            return;
        }
        int ahead = MessageLayout.numberBeyond(message.buffer, consumed);
        if (ahead < 0 || ahead >= WINDOW || arrived[slot(consumed + ahead)] != null) {
            message.release();
            throw new ProtocolException("a message came twice, or too early");
        }
        arrived[slot(consumed + ahead)] = message;
    }

    @Override
    @SuppressWarnings("NonAtomicVolatileUpdate") // Only the poller writes it.
    public int read(SocketRange into) {
        FabricOperation message = arrived[slot(consumed)];
        if (message == null) {
            return 0;
        }
        int bytes = Math.min(into.bytes(), message.bytes - readOffset);
        into.copyFrom(message.buffer, readOffset, 0, bytes);
        readOffset += bytes;
        if (readOffset == message.bytes) {
            readOffset = MessageLayout.HEADER;
            arrived[slot(consumed)] = null;
            consumed++;
            message.release();
        }
        return bytes;
    }

    @Override
    public boolean hasBufferedInput() {
        return arrived[slot(consumed)] != null;
    }

    @Override
    public int write(SocketRange from, boolean more) {
        int done = 0;
        while (done < from.bytes() && sent - consumedByPeer < WINDOW) {
            FabricOperation message = sends.tryTake();
            if (message == null) {
                break;
            }
            int bytes = Math.min(from.bytes() - done, MessageLayout.MAX_BYTES - MessageLayout.HEADER);
            from.copyTo(done, message.buffer, MessageLayout.HEADER, bytes);
            if (!trySend(message, bytes)) {
                break;
            }
            sent++;
            done += bytes;
        }
        return done;
    }

    /** Whether the peer is due a report of what was consumed, since no other message has carried one. */
    @Override
    public boolean hasBufferedOutput() {
        return consumed - reported >= WINDOW / 2;
    }

    @Override
    public boolean flush() {
        FabricOperation message = hasBufferedOutput() ? sends.tryTake() : null;
        return message != null && trySend(message, 0);
    }

    private boolean trySend(FabricOperation message, int bytes) {
        int count = consumed;
        MessageLayout.writeHeader(message.buffer, peerToken, self, sent, count);
        boolean accepted = sender.trySend(message, MessageLayout.HEADER + bytes);
        if (accepted) {
            reported = count;
        }
        return accepted;
    }

    private static int slot(int number) {
        return number & (WINDOW - 1);
    }
}
