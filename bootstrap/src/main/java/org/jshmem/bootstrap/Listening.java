package org.jshmem.bootstrap;

import java.net.InetAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.List;

/** A hub's listener, and the way to it. Calls queue in the kernel until the hub starts. */
record Listening(ServerSocketChannel channel, Contact contact) {
    /** A new listener with a new secret. */
    static Listening on(Network network) {
        ServerSocketChannel channel = network.listen();
        return new Listening(
                channel, new Contact(network.addresses(), channel.socket().getLocalPort(), Secret.random()));
    }

    /** The way from this host. */
    Contact localContact() {
        InetAddress bound = channel.socket().getInetAddress();
        InetAddress address = bound.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : bound;
        return new Contact(List.of(address), contact.port(), contact.secret());
    }
}
