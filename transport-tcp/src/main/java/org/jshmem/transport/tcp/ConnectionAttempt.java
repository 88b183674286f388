package org.jshmem.transport.tcp;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jshmem.frames.PeerConnection;
import org.jshmem.mca.errors.Quietly;
import org.jshmem.net.ChannelSocketIo;
import org.jshmem.net.Handshake;
import org.jshmem.net.Handshake.PeerHello;
import org.jshmem.net.Handshake.Service;
import org.jshmem.net.NetworkSettings;
import org.jshmem.spml.PeEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * The calls that try to open one connection. Each of the peer's addresses gets a head start on the next, and a failed one
 * is tried again. A call that has connected is never given up, since the peer may have taken it. The agent owns it.
 */
final class ConnectionAttempt {
    static final String NO_DESCRIPTOR = "Raise 'ulimit -n', or use fewer contexts.";

    private static final long HEAD_START_NANOS = 250_000_000;
    private static final long RETRY_NANOS = 500_000_000;

    /** The attachment of a call's key. */
    record AddressAttempt(ConnectionAttempt attempt, int index, Handshake handshake) {}

    final PeerConnection connection;
    private final PeerHello hello;
    private final PeEnvironment me;
    private final List<InetSocketAddress> addresses;
    private final @Nullable SocketChannel[] calls;
    private final String[] outcomes;
    /** The addresses whose latest failed call had connected. */
    private final BitSet hungUp = new BitSet();

    private final long began = System.nanoTime();
    private long nextStart = began;
    private int started;

    /** The peer has said that its own call, which is on its way, will serve. */
    private boolean awaitsPeersCall;

    /** The last call could not even get a socket, so the network is not to blame. */
    private boolean outOfDescriptors;

    ConnectionAttempt(PeerConnection connection, PeEnvironment me, List<InetSocketAddress> addresses) {
        this.connection = connection;
        this.hello = new PeerHello(me.rank(), connection.peer, connection.context);
        this.me = me;
        this.addresses = addresses;
        this.calls = new SocketChannel[addresses.size()];
        this.outcomes = new String[addresses.size()];
        Arrays.fill(outcomes, "no answer");
    }

    /** Starts the calls that are due. */
    void advance(Selector selector) {
        while (!awaitsPeersCall && System.nanoTime() - nextStart >= 0) {
            int index = started++ % calls.length;
            nextStart = System.nanoTime() + (started < calls.length ? HEAD_START_NANOS : RETRY_NANOS);
            if (calls[index] == null) {
                start(index, selector);
            }
        }
    }

    /** Takes a call further, and returns true when the peer has taken it. */
    boolean onReady(AddressAttempt call, SelectionKey key) {
        Handshake handshake = call.handshake();
        SocketChannel socket = (SocketChannel) key.channel();
        try {
            if (!socket.finishConnect()) {
                return false;
            }
            key.interestOps(SelectionKey.OP_READ);
            if (!handshake.call(hello)) {
                return false;
            }
            calls[call.index()] = null;
            if (!handshake.isAccepted()) {
                awaitsPeersCall = true;
                socket.close();
            }
            return handshake.isAccepted();
        } catch (IOException e) {
            failed(call.index(), e);
            return false;
        }
    }

    /** A peer whose kernel has accepted the call may only be stopped or collecting garbage, so it has no time limit. */
    boolean hasTimedOut(long limitNanos) {
        return !awaitsPeersCall
                && System.nanoTime() - began > limitNanos
                && Arrays.stream(calls).noneMatch(call -> call != null && call.isConnected());
    }

    /** What the user can do about the cause of the failed calls. */
    String advice() {
        if (outOfDescriptors) {
            return NO_DESCRIPTOR;
        }
        return hungUp.cardinality() == calls.length
                ? "A PE hangs up when it has too many open files: raise 'ulimit -n'. If another host has the same"
                        + " address, choose a network with spml_tcp_if_include."
                : "Open the ports of spml_tcp_port_range in the firewall, choose a network with spml_tcp_if_include, or"
                        + " raise spml_tcp_connect_timeout.";
    }

    /** What became of each address. */
    String report() {
        StringJoiner tried = new StringJoiner(", ");
        for (int i = 0; i < calls.length; i++) {
            InetSocketAddress address = addresses.get(i);
            tried.add(address.getHostString() + " port " + address.getPort() + " (" + outcomes[i] + ")");
        }
        return tried.toString();
    }

    void close() {
        Arrays.stream(calls).filter(Objects::nonNull).forEach(Quietly::close);
    }

    static Handshake handshake(PeEnvironment me, InetAddress peer, SocketChannel socket) {
        return new Handshake(
                Service.TRANSPORT,
                me.job().secret(),
                me.settings().get(NetworkSettings.ENCRYPT),
                peer,
                new ChannelSocketIo(socket));
    }

    static void configure(SocketChannel socket) throws IOException {
        socket.configureBlocking(false);
        socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
    }

    private void start(int index, Selector selector) {
        try {
            outOfDescriptors = true;
            SocketChannel call = SocketChannel.open();
            outOfDescriptors = false;
            calls[index] = call;
            configure(call);
            int interest = call.connect(addresses.get(index)) ? SelectionKey.OP_READ : SelectionKey.OP_CONNECT;
            call.register(
                    selector,
                    interest,
                    new AddressAttempt(
                            this, index, handshake(me, addresses.get(index).getAddress(), call)));
        } catch (IOException | UnsupportedAddressTypeException e) {
            failed(index, e);
        }
    }

    private void failed(int index, Exception cause) {
        SocketChannel call = calls[index];
        hungUp.set(index, call != null && call.isConnected());
        if (call != null) {
            Quietly.close(call);
        }
        calls[index] = null;
        outcomes[index] = Objects.requireNonNullElse(cause.getMessage(), cause.toString());
        if (started < calls.length) {
            nextStart = System.nanoTime();
        }
    }
}
