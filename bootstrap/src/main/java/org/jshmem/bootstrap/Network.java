package org.jshmem.bootstrap;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.List;
import org.jshmem.mca.Fault;
import org.jshmem.mca.Settings;

/** Where every listener of a job listens, and which addresses it advertises. */
public final class Network {
    private static final int BACKLOG = 4096;

    private Network() {}

    /** A job on one host stays on loopback. */
    public static Network of(Settings settings, boolean oneHost) {
        return new Network();
    }

    /** A new listener, in blocking mode. */
    public ServerSocketChannel listen() {
        try {
            return ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), BACKLOG);
        } catch (IOException e) {
            throw new Fault(Fault.Kind.SYSTEM, "Cannot listen for peers: " + e.getMessage(), e);
        }
    }

    /** The addresses that peers may try, the likeliest first. */
    public List<InetAddress> addresses() {
        return List.of(InetAddress.getLoopbackAddress());
    }

    /** How long a peer may stay unreachable before that is reported. */
    public Duration connectTimeout() {
        return Duration.ofSeconds(30);
    }
}
