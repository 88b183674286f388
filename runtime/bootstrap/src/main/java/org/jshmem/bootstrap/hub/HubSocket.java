package org.jshmem.bootstrap.hub;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import org.jshmem.net.SocketIo;
import org.jshmem.net.SocketRange;

/** A PE's end of an authenticated connection to the hub or to a relay. Its calls block. One thread at a time may read. */
public final class HubSocket implements Closeable {
    private final Socket socket;
    private final SocketIo io;

    HubSocket(Socket socket, SocketIo io) {
        this.socket = socket;
        this.io = io;
    }

    /** For its options and its address. Its bytes may be encrypted. */
    Socket socket() {
        return socket;
    }

    /** Waits for that many bytes. On an encrypted connection, it sends the fillers for earlier writes meanwhile. */
    byte[] read(int length) throws IOException {
        socket.setSoTimeout(io.isEncrypted() ? SocketIo.FILLER_MILLIS : 0);
        byte[] bytes = new byte[length];
        for (SocketRange rest = SocketRange.of(bytes); rest.bytes() > 0; ) {
            try {
                int count = io.read(rest);
                if (count < 0) {
                    throw new EOFException("it hung up");
                }
                rest.skip(count);
            } catch (SocketTimeoutException _) {
                sendFillerIfIdle();
            }
        }
        return bytes;
    }

    synchronized void write(byte[] bytes) throws IOException {
        // A blocking socket takes everything.
        io.write(SocketRange.of(bytes), false);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private synchronized void sendFillerIfIdle() {
        try {
            io.sendFillerIfIdle();
        } catch (IOException _) {
            // The next read meets the same error, after any last words of the other end.
        }
    }
}
