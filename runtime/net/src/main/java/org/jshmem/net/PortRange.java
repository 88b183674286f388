package org.jshmem.net;

/** The ports that listeners may use, both ends included. Port 0 alone lets the kernel choose. */
public record PortRange(int first, int last) {
    private static final int MAX_PORT = 65_535;

    /** Reads {@code 50000-50099}, one port, or nothing. */
    public static PortRange parse(String text) {
        if (text.isEmpty()) {
            return new PortRange(0, 0);
        }
        String[] ends = text.split("[-:]", -1);
        try {
            PortRange range = new PortRange(port(ends[0]), port(ends[ends.length - 1]));
            if (ends.length <= 2 && range.first <= range.last) {
                return range;
            }
        } catch (IllegalArgumentException _) {
            // Reported below.
        }
        throw new IllegalArgumentException("expected a rising range of ports from 1 to 65535, such as 50000-50099");
    }

    public static int port(String text) {
        int port = Integer.parseInt(text.strip());
        if (port < 1 || port > MAX_PORT) {
            throw new IllegalArgumentException("expected a port from 1 to " + MAX_PORT);
        }
        return port;
    }

    int count() {
        return last - first + 1;
    }

    @Override
    public String toString() {
        return first + "-" + last;
    }
}
