package org.jshmem.net;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import jdk.net.ExtendedSocketOptions;

/** Liveness probes for the hub's and the relays' sockets, and words for their failures. */
public final class Sockets {
    private static final int PROBES = 5;
    private static final int MAX_PROBE_SECONDS = Short.MAX_VALUE;

    private Sockets() {}

    /**
     * Makes reads fail once the other host has been silent for about the given time. Its kernel answers the probes, so
     * a stopped or pausing process stays alive.
     */
    public static void tune(Socket socket, Duration silence) throws IOException {
        socket.setTcpNoDelay(true);
        if (socket.getInetAddress().isLoopbackAddress() || silence.isZero()) {
            return;
        }
        socket.setKeepAlive(true);
        if (socket.supportedOptions().contains(ExtendedSocketOptions.TCP_KEEPIDLE)) {
            int interval = Math.clamp(silence.toSeconds() / (PROBES + 1), 1, MAX_PROBE_SECONDS);
            socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, interval);
            socket.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, interval);
            socket.setOption(
                    ExtendedSocketOptions.TCP_KEEPCOUNT, Math.clamp(silence.toSeconds() / interval - 1, 1, 2 * PROBES));
        }
    }

    /** Whether the other process has ended. Its kernel resets, rather than closes, a socket with unread bytes. */
    public static boolean hungUp(IOException failure) {
        // The JDK has no type for a reset, but never translates this text.
        return failure instanceof EOFException || "Connection reset".equals(failure.getMessage());
    }

    public static String describe(InetAddress address, int port) {
        String host = address.getHostAddress();
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
