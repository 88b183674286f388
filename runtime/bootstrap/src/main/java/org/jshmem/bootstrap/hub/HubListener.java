package org.jshmem.bootstrap.hub;

import java.net.InetAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.List;
import org.jshmem.net.JobNetwork;
import org.jshmem.net.JobSecret;

/** A hub's listener, and the way to it. Calls queue in the kernel until the hub starts. */
public record HubListener(ServerSocketChannel channel, HubContact contact) {
    /** A new listener with a new secret. */
    public static HubListener on(JobNetwork network) {
        return on(network, JobSecret.random());
    }

    static HubListener on(JobNetwork network, JobSecret secret) {
        ServerSocketChannel channel = network.listen();
        return new HubListener(
                channel, new HubContact(network.addresses(), channel.socket().getLocalPort(), secret));
    }

    /** The way from this host. */
    HubContact localContact() {
        InetAddress bound = channel.socket().getInetAddress();
        InetAddress address = bound.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : bound;
        return new HubContact(List.of(address), contact.port(), contact.secret());
    }
}
