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
import org.jshmem.bootstrap.Ending;
import org.jshmem.mca.Quietly;
import org.jshmem.spml.Member;
import org.jspecify.annotations.Nullable;

/**
 * Gives links their sockets, on the agent's thread. Lane 0 is one connection for both directions, and when both PEs call
 * at once, the lower rank's call wins. On any other lane only the caller makes requests.
 */
final class Connector {
    /** Connections that have proved nothing yet, beyond one per peer and lane in use. The oldest make way. */
    private static final int SPARE_STRANGERS = 128;

    private final Member me;
    private final Alarm alarm;
    private final Selector selector;
    private final Links links;
    private final ServerSocketChannel listener;
    private final Duration timeout;
    private final IntFunction<List<InetSocketAddress>> addressesOf;
    private final int maxLane;
    private final Queue<Link> wanted = new ConcurrentLinkedQueue<>();
    private final Map<Link, Dial> dials = new HashMap<>();
    private final SequencedSet<Handshake> strangers = new LinkedHashSet<>();
    private final Set<Handshake.Hello> served = new HashSet<>();
    private final Set<Link> settled = new HashSet<>();
    final Lane shared;

    Connector(
            Member me,
            Alarm alarm,
            Links links,
            ServerSocketChannel listener,
            Duration timeout,
            IntFunction<List<InetSocketAddress>> addressesOf) {
        this.me = me;
        this.alarm = alarm;
        this.selector = alarm.selector;
        this.links = links;
        this.listener = listener;
        this.timeout = timeout;
        this.addressesOf = addressesOf;
        this.maxLane = me.settings().get(TcpComponent.MAX_LANES);
        this.shared = newLane(0);
    }

    Lane newLane(int number) {
        return new Lane(number, me.size(), links, link -> {
            wanted.add(link);
            alarm.ring();
        });
    }

    /** Starts and expires calls. Returns whether any is under way. */
    boolean advance() {
        for (Link link; (link = wanted.poll()) != null; ) {
            if (!settled.contains(link)) {
                dials.put(link, new Dial(link, me.rank(), me.job().secret(), addressesOf.apply(link.peer)));
            }
        }
        if (dials.isEmpty()) {
            return false;
        }
        for (Dial dial : new ArrayList<>(dials.values())) {
            dial.advance(selector);
            if (dial.isHopeless(timeout.toNanos())) {
                giveUp(dial);
            }
        }
        return true;
    }

    void onReady(SelectionKey key) {
        switch (key.attachment()) {
            case Dial.Call call -> {
                if (call.dial().onReady(call, key)) {
                    establish(call.dial().link, key);
                }
            }
            case Handshake stranger -> hear(stranger, key);
            default -> accept();
        }
    }

    /** Called once the agent has stopped. */
    void close() {
        dials.values().forEach(Dial::close);
        strangers.forEach(stranger -> Quietly.close(stranger.socket));
    }

    private void accept() {
        SocketChannel socket;
        try {
            socket = listener.accept();
        } catch (IOException e) {
            if (!dropOldestStranger()) {
                fail("cannot accept a connection: " + e.getMessage(), Dial.NO_DESCRIPTOR);
                Quietly.close(listener);
            }
            return;
        }
        if (socket == null) {
            return;
        }
        if (strangers.size() >= SPARE_STRANGERS + me.size()) {
            dropOldestStranger();
        }
        Handshake stranger = new Handshake(socket, me.job().secret());
        try {
            Dial.configure(socket);
            stranger.greet();
            socket.register(selector, SelectionKey.OP_READ, stranger);
            strangers.add(stranger);
        } catch (IOException _) {
            Quietly.close(socket);
        }
    }

    private void hear(Handshake stranger, SelectionKey key) {
        try {
            Handshake.Hello hello = stranger.readHello();
            if (hello == null) {
                return;
            }
            if (isForMe(hello)) {
                Link link = linkFor(hello);
                stranger.answer(link != null);
                if (link != null) {
                    strangers.remove(stranger);
                    served.add(hello);
                    establish(link, key);
                    return;
                }
            }
        } catch (IOException _) {
            // Whoever it was has proved nothing, or will call again.
        }
        strangers.remove(stranger);
        Quietly.close(stranger.socket);
    }

    private boolean isForMe(Handshake.Hello hello) {
        return hello.to() == me.rank()
                && hello.from() != me.rank()
                && hello.from() >= 0
                && hello.from() < me.size()
                && hello.lane() >= 0
                && hello.lane() <= maxLane;
    }

    /** The link that a proven call is to serve, or null if another connection serves or will. */
    private @Nullable Link linkFor(Handshake.Hello hello) {
        if (served.contains(hello)) {
            return null;
        }
        if (hello.lane() != 0) {
            return new Link(links, hello.from(), hello.lane());
        }
        Link link = shared.link(hello.from());
        boolean ownCallWins = dials.containsKey(link) && me.rank() < hello.from();
        return ownCallWins || settled.contains(link) ? null : link;
    }

    private void establish(Link link, SelectionKey key) {
        settle(link);
        key.attach(link);
        try {
            links.add(link, (SocketChannel) key.channel());
        } catch (IOException e) {
            fail("cannot use its connection to " + me.name(link.peer) + ": " + e, "");
        }
    }

    private void giveUp(Dial dial) {
        settle(dial.link);
        fail(
                "cannot reach " + me.name(dial.link.peer) + " over TCP within " + timeout.toMillis() / 1000.0
                        + " s; tried " + dial.report(),
                dial.advice());
    }

    private void settle(Link link) {
        settled.add(link);
        Dial dial = dials.remove(link);
        if (dial != null) {
            dial.close();
        }
    }

    private boolean dropOldestStranger() {
        if (strangers.isEmpty()) {
            return false;
        }
        Quietly.close(strangers.removeFirst().socket);
        return true;
    }

    private void fail(String what, String advice) {
        me.job().end(Ending.failure(me.rank(), me.name(me.rank()) + " " + what, advice));
    }
}
