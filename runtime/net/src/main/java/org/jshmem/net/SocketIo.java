package org.jshmem.net;

import java.io.IOException;

/**
 * The bytes of one connection, for the hub and the transport alike. One thread at a time may read, and one may write.
 * The calls block only if the socket does.
 *
 * <p>An {@linkplain EncryptedSocketIo encrypted} connection holds bytes that a selector cannot see. So a reader must go
 * on while {@link #hasBufferedInput}, and a writer must call {@link #flush} while {@link #hasBufferedOutput}.
 */
public interface SocketIo {
    /** How often {@link #sendFillerIfIdle} is to be called. */
    int FILLER_MILLIS = 1000;

    /** Returns how many bytes came, or -1 at the end. */
    int read(SocketRange into) throws IOException;

    /**
     * Returns how many bytes were taken. Their source may then change.
     *
     * @param more whether another write follows at once, so that both may share a packet
     */
    int write(SocketRange from, boolean more) throws IOException;

    default boolean isEncrypted() {
        return false;
    }

    /** Whether a read would make progress even if nothing more arrived. It is false after a read that was short. */
    default boolean hasBufferedInput() {
        return false;
    }

    /** Whether bytes that a write took have yet to reach the socket. */
    default boolean hasBufferedOutput() {
        return false;
    }

    /** Offers those bytes to the socket, and returns whether it took any. */
    default boolean flush() throws IOException {
        return false;
    }

    /**
     * Lets the other end notice if the last bytes that were written have been removed on their way. The writer calls it
     * every {@link #FILLER_MILLIS} after a write, until it returns false.
     */
    default boolean sendFillerIfIdle() throws IOException {
        return false;
    }
}
