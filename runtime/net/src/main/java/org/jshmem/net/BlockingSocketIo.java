package org.jshmem.net;

import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;

/** Reads and writes arrays of bytes through a blocking socket, whose time limit holds and which an interrupt does not close. */
public record BlockingSocketIo(Socket socket) implements SocketIo {
    @Override
    public int read(SocketRange into) throws IOException {
        ByteBuffer bytes = into.buffer();
        return socket.getInputStream().read(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
    }

    @Override
    public int write(SocketRange from, boolean more) throws IOException {
        ByteBuffer bytes = from.buffer();
        socket.getOutputStream().write(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
        return bytes.remaining();
    }
}
