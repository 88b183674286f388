package org.jshmem.transport.tcp;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jshmem.frames.AgentPacing;
import org.jshmem.frames.ContextConnections;
import org.jshmem.frames.FrameEndpoint;
import org.jshmem.frames.ProgressAgent;
import org.jshmem.mca.errors.Quietly;
import org.jshmem.net.JobNetwork;
import org.jshmem.spml.Endpoint;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.TrafficClass;
import org.jshmem.spml.Transport;

/** One PE's listener, agent and contexts. A card is a port, and then the addresses, with spaces between. */
final class TcpTransport implements Transport {
    private final PeEnvironment me;
    private final JobNetwork network;
    private final ServerSocketChannel listener;
    private final String[] cards;
    private final Selector selector;
    private final ConnectionPoller connections;
    private final Connector connector;
    private final ProgressAgent agent;
    private final int maxContexts;

    private final List<ContextConnections> contexts = new ArrayList<>();
    private int contextsMade;

    TcpTransport(PeEnvironment me) throws IOException {
        this.me = me;
        this.network = JobNetwork.of(me.settings(), me.sites().stream().allMatch(me.site()::sameHost));
        this.cards = new String[me.size()];
        AgentPacing pacing;
        List<Closeable> opened = new ArrayList<>();
        try {
            this.listener = network.listen();
            opened.add(listener);
            this.selector = Selector.open();
            opened.add(selector);
            listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT, listener);
            pacing = new AgentPacing(selector::wakeup);
            this.connections = new ConnectionPoller(me, pacing);
        } catch (IOException e) {
            // The JVM lives on if the PEs are its threads.
            opened.forEach(Quietly::close);
            throw e;
        }
        this.connector =
                new Connector(me, selector, pacing, connections, listener, network.connectTimeout(), this::addressesOf);
        this.agent = new ProgressAgent("tcp", connections, new SelectorWork(selector, connector, this::cleanUp));
        this.maxContexts = me.settings().get(TcpComponent.MAX_CONTEXTS);
    }

    @Override
    public String card() {
        return listener.socket().getLocalPort() + " "
                + network.addresses().stream().map(InetAddress::getHostAddress).collect(Collectors.joining(" "));
    }

    /** Connections open on first use, so whether the network carries them shows only then. */
    @Override
    public Optional<String> tryReach(int pe, String card) {
        cards[pe] = card;
        return Optional.empty();
    }

    @Override
    public void start() {
        agent.start();
    }

    @Override
    public synchronized Endpoint endpoint(TrafficClass traffic) {
        if (traffic != TrafficClass.CONTEXT) {
            return new FrameEndpoint(connector.shared, me.waiter(), traffic == TrafficClass.INTERNAL, () -> {});
        }
        // A closed context's connections stay for a second or two, in case another opens.
        ContextConnections context = contexts.stream()
                .min(Comparator.comparingInt(known -> known.users))
                .filter(known -> known.users == 0 || contexts.size() == maxContexts)
                .orElseGet(this::addContext);
        context.users++;
        context.unused = false;
        return new FrameEndpoint(context, me.waiter(), false, () -> release(context));
    }

    @Override
    public void expectClose() {
        agent.expectClose();
    }

    @Override
    public void close() {
        agent.stop();
        connector.close();
        Quietly.close(listener);
        Quietly.close(selector);
        connections.close();
    }

    private ContextConnections addContext() {
        contexts.add(connector.newContext(++contextsMade));
        return contexts.getLast();
    }

    private synchronized void release(ContextConnections context) {
        if (--context.users == 0) {
            connections.requestCleanup();
        }
    }

    /** Closes the connections of contexts that have stayed closed since the last call. Called by the agent. */
    private synchronized void cleanUp() {
        contexts.stream().filter(context -> context.unused).forEach(ContextConnections::close);
        contexts.removeIf(context -> context.unused);
        connector.forgetClosed();
        connections.cleanUp();
        for (ContextConnections context : contexts) {
            context.unused = context.users == 0;
            if (context.unused) {
                connections.requestCleanup();
            }
        }
    }

    private List<InetSocketAddress> addressesOf(int pe) {
        String[] words = cards[pe].split(" ");
        int port = Integer.parseInt(words[0]);
        // An interface's name or number means nothing on another host.
        return Arrays.stream(words)
                .skip(1)
                .map(word -> new InetSocketAddress(InetAddress.ofLiteral(word.split("%")[0]), port))
                .toList();
    }
}
