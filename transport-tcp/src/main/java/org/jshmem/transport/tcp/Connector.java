package org.jshmem.transport.tcp;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.frames.AgentPacing;
import org.jshmem.frames.ContextConnections;
import org.jshmem.frames.PeerConnection;
import org.jshmem.mca.errors.Quietly;
import org.jshmem.net.Handshake;
import org.jshmem.net.Handshake.PeerHello;
import org.jshmem.spml.PeEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * Opens and accepts the sockets of a PE's connections, on the agent's thread. In context 0, one connection carries the
 * requests of both PEs, and if both call at once, the call of the lower rank wins. In any other context, only the PE
 * that called makes requests.
 */
final class Connector {
    /** How many callers beyond one for each PE may be in the handshake at once. The oldest is dropped for a new one. */
    private static final int SPARE_UNAUTHENTICATED = 128;

    private final PeEnvironment me;
    private final AgentPacing pacing;
    private final Selector selector;
    private final ConnectionPoller connections;
    private final ServerSocketChannel listener;
    private final Duration timeout;
    private final IntFunction<List<InetSocketAddress>> addressesOf;
    private final Queue<PeerConnection> requested = new ConcurrentLinkedQueue<>();
    private final Map<PeerConnection, ConnectionAttempt> attempts = new HashMap<>();
    private final SequencedSet<SocketChannel> unauthenticated = new LinkedHashSet<>();
    private final Map<PeerHello, PeerConnection> served = new HashMap<>();
    private final Set<PeerConnection> settled = new HashSet<>();
    final ContextConnections shared;

    Connector(
            PeEnvironment me,
            Selector selector,
            AgentPacing pacing,
            ConnectionPoller connections,
            ServerSocketChannel listener,
            Duration timeout,
            IntFunction<List<InetSocketAddress>> addressesOf) {
        this.me = me;
        this.pacing = pacing;
        this.selector = selector;
        this.connections = connections;
        this.listener = listener;
        this.timeout = timeout;
        this.addressesOf = addressesOf;
        this.shared = newContext(0);
    }

    ContextConnections newContext(int number) {
        return new ContextConnections(number, me.size(), connections, connection -> {
            requested.add(connection);
            pacing.wakeAgent();
        });
    }

    /** Starts and expires calls. Returns whether any is under way. */
    boolean advance() {
        for (PeerConnection connection; (connection = requested.poll()) != null; ) {
            if (!settled.contains(connection)) {
                attempts.put(connection, new ConnectionAttempt(connection, me, addressesOf.apply(connection.peer)));
            }
        }
        if (attempts.isEmpty()) {
            return false;
        }
        for (ConnectionAttempt attempt : new ArrayList<>(attempts.values())) {
            attempt.advance(selector);
            if (attempt.hasTimedOut(timeout.toNanos())) {
                giveUp(attempt);
            }
        }
        return true;
    }

    void onReady(SelectionKey key) {
        switch (key.attachment()) {
            case ConnectionAttempt.AddressAttempt call -> {
                if (call.attempt().onReady(call, key)) {
                    establish(call.attempt().connection, key, call.handshake());
                }
            }
            case Handshake handshake -> readHello(handshake, key);
            default -> accept();
        }
    }

    /** Forgets the connections of contexts that have closed. Their numbers are never used again. */
    void forgetClosed() {
        Predicate<PeerConnection> gone = connection -> connection.context != 0 && connection.isClosed();
        attempts.keySet().stream().filter(gone).toList().forEach(this::settle);
        served.values().removeIf(gone);
        settled.removeIf(gone);
    }

    /** Called once the agent has stopped. */
    void close() {
        attempts.values().forEach(ConnectionAttempt::close);
        unauthenticated.forEach(Quietly::close);
    }

    private void accept() {
        SocketChannel socket;
        try {
            socket = listener.accept();
        } catch (IOException e) {
            if (!dropOldestUnauthenticated()) {
                fail("cannot accept a connection: " + e.getMessage(), ConnectionAttempt.NO_DESCRIPTOR);
                Quietly.close(listener);
            }
            return;
        }
        if (socket == null) {
            return;
        }
        if (unauthenticated.size() >= SPARE_UNAUTHENTICATED + me.size()) {
            dropOldestUnauthenticated();
        }
        Handshake handshake = ConnectionAttempt.handshake(me, socket.socket().getInetAddress(), socket);
        try {
            ConnectionAttempt.configure(socket);
            handshake.greet();
            socket.register(selector, SelectionKey.OP_READ, handshake);
            unauthenticated.add(socket);
        } catch (IOException _) {
            Quietly.close(socket);
        }
    }

    private void readHello(Handshake handshake, SelectionKey key) {
        try {
            PeerHello hello = handshake.readHello();
            if (hello == null) {
                return;
            }
            if (isForMe(hello)) {
                PeerConnection connection = connectionFor(hello);
                handshake.answer(connection != null);
                if (connection != null) {
                    unauthenticated.remove(key.channel());
                    served.put(hello, connection);
                    establish(connection, key, handshake);
                    return;
                }
            }
        } catch (IOException _) {
            // Whoever it was has proved nothing, or will call again.
        }
        unauthenticated.remove(key.channel());
        Quietly.close(key.channel());
    }

    private boolean isForMe(PeerHello hello) {
        return hello.to() == me.rank()
                && hello.from() != me.rank()
                && hello.from() >= 0
                && hello.from() < me.size()
                && hello.context() >= 0;
    }

    /** The connection that an authenticated call is for, or null if another socket serves it or soon will. */
    private @Nullable PeerConnection connectionFor(PeerHello hello) {
        if (served.containsKey(hello)) {
            return null;
        }
        if (hello.context() != 0) {
            return new PeerConnection(connections, hello.from(), hello.context(), true);
        }
        PeerConnection connection = shared.connection(hello.from());
        boolean ownCallWins = attempts.containsKey(connection) && me.rank() < hello.from();
        return ownCallWins || settled.contains(connection) ? null : connection;
    }

    private void establish(PeerConnection connection, SelectionKey key, Handshake handshake) {
        settle(connection);
        key.attach(connection);
        try {
            connections.add(connection, (SocketChannel) key.channel(), handshake::protect);
        } catch (IOException e) {
            fail("cannot use its connection to " + me.name(connection.peer) + ": " + e, "");
        }
    }

    private void giveUp(ConnectionAttempt attempt) {
        settle(attempt.connection);
        fail(
                "cannot reach " + me.name(attempt.connection.peer) + " over TCP within " + timeout.toMillis() / 1000.0
                        + " s; tried " + attempt.report(),
                attempt.advice());
    }

    private void settle(PeerConnection connection) {
        settled.add(connection);
        ConnectionAttempt attempt = attempts.remove(connection);
        if (attempt != null) {
            attempt.close();
        }
    }

    private boolean dropOldestUnauthenticated() {
        if (unauthenticated.isEmpty()) {
            return false;
        }
        Quietly.close(unauthenticated.removeFirst());
        return true;
    }

    private void fail(String what, String advice) {
        me.job().end(JobEnding.failure(me.rank(), me.name(me.rank()) + " " + what, advice));
    }
}
