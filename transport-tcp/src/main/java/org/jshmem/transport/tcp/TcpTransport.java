package org.jshmem.transport.tcp;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.agrona.concurrent.AgentRunner;
import org.agrona.concurrent.AgentTerminationException;
import org.agrona.concurrent.NoOpIdleStrategy;
import org.jshmem.bootstrap.job.JobEnding;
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
    private final AgentSelector agentSelector;
    private final ConnectionPoller connections;
    private final Connector connector;
    private final ProgressAgent agent;
    private final int maxContexts;

    /** Made early: with no descriptor left, no class could be loaded to report that. */
    private final JobEnding agentFailure;

    private final List<ContextConnections> contexts = new ArrayList<>();
    private int contextsMade;
    private CompletableFuture<Void> agentDone = CompletableFuture.completedFuture(null);

    TcpTransport(PeEnvironment me) throws IOException {
        this.me = me;
        this.network = JobNetwork.of(me.settings(), me.sites().stream().allMatch(me.site()::sameHost));
        this.cards = new String[me.size()];
        List<Closeable> opened = new ArrayList<>();
        try {
            this.listener = network.listen();
            opened.add(listener);
            this.agentSelector = new AgentSelector();
            opened.add(agentSelector.selector);
            listener.configureBlocking(false).register(agentSelector.selector, SelectionKey.OP_ACCEPT, listener);
            this.connections = new ConnectionPoller(me, agentSelector);
        } catch (IOException e) {
            // The JVM lives on if the PEs are its threads.
            opened.forEach(Quietly::close);
            throw e;
        }
        this.connector =
                new Connector(me, agentSelector, connections, listener, network.connectTimeout(), this::addressesOf);
        this.agent = new ProgressAgent(me, agentSelector, connections, connector, this::cleanUp);
        this.maxContexts = me.settings().get(TcpComponent.MAX_CONTEXTS);
        this.agentFailure = JobEnding.failure(
                me.rank(), me.name(me.rank()) + " cannot serve its peers: ", "Check 'ulimit -n' and the Java heap.");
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
        AgentRunner runner = new AgentRunner(NoOpIdleStrategy.INSTANCE, this::onAgentError, null, agent);
        agentDone = CompletableFuture.runAsync(
                runner,
                task -> Thread.ofPlatform().daemon().name(agent.roleName()).start(task));
        me.waiter().addTransport(connections);
    }

    @Override
    public synchronized Endpoint endpoint(TrafficClass traffic) {
        if (traffic != TrafficClass.CONTEXT) {
            return new TcpEndpoint(connector.shared, me.waiter(), traffic == TrafficClass.INTERNAL, () -> {});
        }
        // A closed context's connections stay for a second or two, in case another opens.
        ContextConnections context = contexts.stream()
                .min(Comparator.comparingInt(known -> known.users))
                .filter(known -> known.users == 0 || contexts.size() == maxContexts)
                .orElseGet(this::addContext);
        context.users++;
        context.unused = false;
        return new TcpEndpoint(context, me.waiter(), false, () -> release(context));
    }

    @Override
    public void expectClose() {
        agent.expectClose();
    }

    @Override
    public void close() {
        agent.stop();
        agentDone.join();
        connector.close();
        Quietly.close(listener);
        Quietly.close(agentSelector.selector);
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

    private void onAgentError(Throwable error) {
        if (!(error instanceof AgentTerminationException)) {
            agent.stop();
            String summary = agentFailure.summary().concat(error.toString());
            me.job().end(new JobEnding(me.rank(), agentFailure.status(), false, summary, agentFailure.detail()));
        }
    }
}
