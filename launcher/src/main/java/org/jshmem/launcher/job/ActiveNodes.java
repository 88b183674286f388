package org.jshmem.launcher.job;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jshmem.launcher.node.LocalNode;
import org.jshmem.launcher.node.Node;
import org.jshmem.launcher.node.NodeLaunch;
import org.jshmem.launcher.node.Workspace;
import org.jshmem.launcher.remote.RemoteNode;
import org.jshmem.mca.Settings;
import org.jshmem.memheap.ProcessLimits;
import org.jshmem.placement.hosts.JobHost;
import org.jshmem.placement.policies.Placement;
import org.jshmem.topology.Topology;

/** The nodes of one attempt that still have work to do. What they tell becomes events. */
final class ActiveNodes implements AutoCloseable {
    private final Map<JobHost, Node> active = new LinkedHashMap<>();
    private final Map<JobHost, Topology> topologies = new HashMap<>();
    private final Map<JobHost, ProcessLimits> limits = new HashMap<>();
    private final UserOutput userOutput;
    private final Queue<AttemptEvent> events;

    ActiveNodes(UserOutput userOutput, Queue<AttemptEvent> events) {
        this.userOutput = userOutput;
        this.events = events;
    }

    /** Reaches for all hosts at once. Each answers with an event. */
    void connect(List<JobHost> hosts, Settings settings, Workspace workspace) {
        for (JobHost host : hosts) {
            Relay relay = new Relay(host);
            active.put(
                    host,
                    host.local()
                            ? LocalNode.inLauncher(workspace, relay)
                            : RemoteNode.connect(host, settings, relay, userOutput::say));
        }
    }

    void reached(JobHost host, Topology topology, ProcessLimits hostLimits) {
        topologies.put(host, topology);
        limits.put(host, hostLimits);
    }

    boolean allReached() {
        return topologies.keySet().containsAll(active.keySet());
    }

    Topology topology(JobHost host) {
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
    void start(List<Placement> placements, Function<List<Placement>, NodeLaunch> launches) {
        Map<JobHost, List<Placement>> byHost = placements.stream().collect(Collectors.groupingBy(Placement::host));
        for (Map.Entry<JobHost, Node> entry : List.copyOf(active.entrySet())) {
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
    boolean retire(JobHost host) {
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
        private final JobHost host;

        Relay(JobHost host) {
            this.host = host;
        }

        @Override
        public void reached(Topology topology, ProcessLimits hostLimits) {
            events.add(new AttemptEvent.Reached(host, topology, hostLimits));
        }

        @Override
        public void output(int rank, Node.Channel channel, byte[] bytes) {
            userOutput.accept(rank, channel, bytes);
        }

        @Override
        public void exited(int rank, int status) {
            events.add(new AttemptEvent.Exited(host, rank, status));
        }

        @Override
        public void done() {
            events.add(new AttemptEvent.Done(host));
        }

        @Override
        public void lost(String why) {
            events.add(new AttemptEvent.Lost(host, why));
        }
    }
}
