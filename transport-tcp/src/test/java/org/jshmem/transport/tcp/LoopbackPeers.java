package org.jshmem.transport.tcp;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.frames.AgentPacing;
import org.jshmem.frames.BufferPool;
import org.jshmem.frames.ContextConnections;
import org.jshmem.frames.FrameEndpoint;
import org.jshmem.frames.PeerConnection;
import org.jshmem.net.Handshake;
import org.jshmem.net.Handshake.PeerHello;
import org.jshmem.spml.PeEnvironment;

/** Connections to many peers that are all this PE. There is no agent, so the waiting thread does all work of both ends. */
final class LoopbackPeers implements AutoCloseable {
    private final List<PeerConnection> ends = new ArrayList<>();
    private final ConnectionPoller poller;
    private final FrameEndpoint endpoint;

    LoopbackPeers(PeEnvironment me, int size) throws IOException {
        poller = new ConnectionPoller(me, new AgentPacing(() -> {}));
        ContextConnections context = new ContextConnections(0, size, poller, _ -> {});
        try (ServerSocketChannel listener = ServerSocketChannel.open()) {
            listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            for (int pe = 0; pe < size; pe++) {
                SocketChannel near = SocketChannel.open(listener.getLocalAddress());
                SocketChannel far = listener.accept();
                Handshake caller = handshake(me, near);
                Handshake callee = handshake(me, far);
                callee.greet();
                for (boolean answered = false; !caller.call(PeerHello.NONE); ) {
                    if (!answered && callee.readHello() != null) {
                        callee.answer(true);
                        answered = true;
                    }
                }
                add(context.connection(pe), near, caller);
                add(new PeerConnection(poller, 0, 0, true), far, callee);
            }
        }
        me.waiter().addTransport(poller);
        endpoint = new FrameEndpoint(context, me.waiter(), false, () -> {});
    }

    int size() {
        return ends.size() / 2;
    }

    /** The near and the far end of each peer's connection, in turn. */
    List<PeerConnection> ends() {
        return ends;
    }

    FrameEndpoint endpoint() {
        return endpoint;
    }

    BufferPool pool() {
        return poller.pool();
    }

    @Override
    public void close() {
        poller.close();
    }

    private static Handshake handshake(PeEnvironment me, SocketChannel socket) throws IOException {
        ConnectionAttempt.configure(socket);
        return ConnectionAttempt.handshake(me, InetAddress.getLoopbackAddress(), socket);
    }

    private void add(PeerConnection end, SocketChannel socket, Handshake handshake) throws IOException {
        poller.add(end, socket, handshake::protect);
        ends.add(end);
    }
}
