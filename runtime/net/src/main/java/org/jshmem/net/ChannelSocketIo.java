package org.jshmem.net;

import java.io.IOException;
import java.nio.channels.ByteChannel;

/** Reads and writes through the JDK's channel, which works on any system and with no JVM flag. */
public record ChannelSocketIo(ByteChannel channel) implements SocketIo {
    @Override
    public int read(SocketRange into) throws IOException {
        return channel.read(into.buffer());
    }

    @Override
    public int write(SocketRange from, boolean more) throws IOException {
        return channel.write(from.buffer());
    }
}
