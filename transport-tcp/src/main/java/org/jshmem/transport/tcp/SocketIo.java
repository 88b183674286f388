package org.jshmem.transport.tcp;

import java.io.IOException;

/** The reads and writes of a non-blocking socket. One thread at a time may read, and one may write. */
interface SocketIo {
    /** Returns how many bytes came, or -1 at the end. */
    int read(SocketRange into) throws IOException;

    /**
     * Returns how many bytes went.
     *
     * @param more whether another write follows at once, so that both may share a packet
     */
    int write(SocketRange from, boolean more) throws IOException;
}
