package org.jshmem.net;

/** A host's name or address, and a port. */
public record HostAndPort(String host, int port) {
    private static final int MAX_HOST = 255;

    /** Reads {@code host:port} or {@code [IPv6 address]:port}. */
    public static HostAndPort parse(String text) {
        int colon = text.lastIndexOf(':');
        String host = text.substring(0, Math.max(colon, 0));
        try {
            if (host.length() <= MAX_HOST && host.matches("[\\w.-]+|\\[[\\w:.%]+]")) {
                return new HostAndPort(host, PortRange.port(text.substring(colon + 1)));
            }
        } catch (IllegalArgumentException _) {
            // Reported below.
        }
        throw new IllegalArgumentException("expected a host and a port, such as node1:50000 or [fd00::1]:50000");
    }

    /** Whether it is spelt as loopback. What a name resolves to is no guide: Debian gives a host's own 127.0.1.1. */
    public boolean isLoopback() {
        return host.equalsIgnoreCase("localhost") || host.matches("127(\\.\\d+){3}") || host.equals("[::1]");
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
