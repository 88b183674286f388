package org.jshmem.launcher.job;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jshmem.launcher.node.Launch;
import org.jshmem.launcher.node.LocalNode;
import org.jshmem.launcher.node.Node;
import org.jshmem.launcher.node.Workspace;
import org.jshmem.launcher.remote.RemoteNode;
import org.jshmem.mca.Settings;
import org.jshmem.memheap.ProcessLimits;
import org.jshmem.topology.Topology;
import org.jshmem.topology.hosts.Host;
import org.jshmem.topology.placement.Placement;

/** The nodes of one attempt that still have work to do. What they tell becomes events. */
final class Nodes implements AutoCloseable {
    private final Map<Host, Node> active = new LinkedHashMap<>();
    private final Map<Host, Topology> topologies = new HashMap<>();
    private final Map<Host, ProcessLimits> limits = new HashMap<>();
    private final Terminal terminal;
    private final Queue<Event> events;

    Nodes(Terminal terminal, Queue<Event> events) {
        this.terminal = terminal;
        this.events = events;
    }

    /** Reaches for all hosts at once. Each answers with an event. */
    void connect(List<Host> hosts, Settings settings, Workspace workspace) {
        for (Host host : hosts) {
            Relay relay = new Relay(host);
            active.put(
                    host,
                    host.local()
                            ? LocalNode.inLauncher(workspace, relay)
                            : RemoteNode.connect(host, settings, relay, terminal::say));
        }
    }

    void reached(Host host, Topology topology, ProcessLimits hostLimits) {
        topologies.put(host, topology);
        limits.put(host, hostLimits);
    }

    boolean allReached() {
        return topologies.keySet().containsAll(active.keySet());
    }

    Topology topology(Host host) {
        return Objects.requireNonNull(topologies.get(host));
    }

    /** The largest heap file that the limits of all these PEs' hosts allow. */
    long heapFileBytes(List<Placement> placements) {
        return placements.stream().collect(Collectors.groupingBy(Placement::host)).entrySet().stream()
                .mapToLong(share -> Objects.requireNonNull(limits.get(share.getKey()))
                        .heapFileBytes(share.getValue().size()))
                .min()
                .orElse(ProcessLimits.NONE);
    }

    /** Starts each host's PEs, and lets go of hosts that have none. */
    void start(List<Placement> placements, Function<List<Placement>, Launch> launches) {
        Map<Host, List<Placement>> byHost = placements.stream().collect(Collectors.groupingBy(Placement::host));
        for (Map.Entry<Host, Node> entry : List.copyOf(active.entrySet())) {
            List<Placement> share = byHost.get(entry.getKey());
            if (share == null) {
                retire(entry.getKey());
            } else {
                entry.getValue().start(launches.apply(share));
            }
        }
    }

    void signal(String name) {
        active.values().forEach(node -> node.signal(name));
    }

    /** Says whether the host was still active. */
    boolean retire(Host host) {
        Node node = active.remove(host);
        if (node != null) {
            node.close();
        }
        return node != null;
    }

    boolean isEmpty() {
        return active.isEmpty();
    }

    @Override
    public void close() {
        List.copyOf(active.keySet()).forEach(this::retire);
    }

    private final class Relay implements Node.Listener {
        private final Host host;

        Relay(Host host) {
            this.host = host;
        }

        @Override
        public void reached(Topology topology, ProcessLimits hostLimits) {
            events.add(new Event.Reached(host, topology, hostLimits));
        }

        @Override
        public void output(int rank, Node.Channel channel, byte[] bytes) {
            terminal.accept(rank, channel, bytes);
        }

        @Override
        public void exited(int rank, int status) {
            events.add(new Event.Exited(host, rank, status));
        }

        @Override
        public void done() {
            events.add(new Event.Done(host));
        }

        @Override
        public void lost(String why) {
            events.add(new Event.Lost(host, why));
        }
    }
}
