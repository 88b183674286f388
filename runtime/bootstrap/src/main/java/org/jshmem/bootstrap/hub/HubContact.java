package org.jshmem.bootstrap.hub;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.net.JobSecret;
import org.jshmem.net.PortRange;

/**
 * All that a PE needs to reach its hub. The text form holds the secret, so it goes only through the environment, PMI
 * or a private file.
 */
public record HubContact(List<InetAddress> addresses, int port, JobSecret secret) {
    public static final int MAX_CHARS = 900;

    /** The form is {@code secret,port,address,...}, which has no character that PMI treats specially. */
    public String encode() {
        return secret.encode() + "," + location();
    }

    /** The text form without the secret, which may cross the network. */
    String location() {
        StringBuilder text = new StringBuilder().append(port);
        for (InetAddress address : addresses) {
            text.append(',').append(address.getHostAddress());
        }
        return text.toString();
    }

    static HubContact at(String location, JobSecret secret) {
        return decode(secret.encode() + "," + location);
    }

    /** Throws IllegalArgumentException, whose message never repeats the text. */
    public static HubContact decode(String text) {
        try {
            String[] fields =
                    text.length() > MAX_CHARS ? new String[0] : text.strip().split(",");
            List<InetAddress> addresses = new ArrayList<>();
            for (int i = 2; i < fields.length; i++) {
                addresses.add(InetAddress.ofLiteral(fields[i]));
            }
            if (!addresses.isEmpty()) {
                return new HubContact(List.copyOf(addresses), PortRange.port(fields[1]), JobSecret.decode(fields[0]));
            }
        } catch (IllegalArgumentException _) {
            // Reported below, without the text.
        }
        throw new IllegalArgumentException("expected a secret, a port and addresses");
    }
}
