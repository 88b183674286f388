package org.jshmem.launcher.job;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jshmem.bootstrap.job.LauncherSettings;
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
    private final Queue<JobHost> notStarted = new ArrayDeque<>();
    private final Set<JobHost> starting = new HashSet<>();
    private final Map<JobHost, Node> active = new LinkedHashMap<>();
    private final Map<JobHost, ProcessLimits> limits = new HashMap<>();
    private final Map<JobHost, String> losses = new LinkedHashMap<>();
    private final Settings settings;
    private final Workspace workspace;
    private final Consumer<String> remarks;
    private final Queue<AttemptEvent> events;
    private volatile PeOutput output = (_, _, _) -> {};

    ActiveNodes(Settings settings, Workspace workspace, Consumer<String> remarks, Queue<AttemptEvent> events) {
        this.settings = settings;
        this.workspace = workspace;
        this.remarks = remarks;
        this.events = events;
    }

    /** Starts a node on each host, a bounded number at a time. Each answers with an event. */
    void connect(List<JobHost> hosts) {
        notStarted.addAll(hosts);
        startMoreHelpers();
    }

    void reached(JobHost host, ProcessLimits hostLimits) {
        limits.put(host, hostLimits);
        starting.remove(host);
        startMoreHelpers();
    }

    /** Whether each host has been reached or lost. */
    boolean allAnswered() {
        return starting.isEmpty();
    }

    private void startMoreHelpers() {
        while (!notStarted.isEmpty() && starting.size() < settings.get(LauncherSettings.START_WINDOW)) {
            JobHost host = notStarted.remove();
            EventRelay relay = new EventRelay(host);
            starting.add(host);
            active.put(
                    host,
                    host.local()
                            ? LocalNode.inLauncher(workspace, relay)
                            : RemoteNode.connect(host, settings, relay, remarks));
        }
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
    void start(List<Placement> placements, Function<List<Placement>, NodeLaunch> launches, PeOutput peOutput) {
        output = peOutput;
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

    /** Retires a host that failed. Says whether it was still active. */
    boolean lose(JobHost host, String why) {
        if (!retire(host)) {
            return false;
        }
        losses.put(host, why);
        starting.remove(host);
        startMoreHelpers();
        return true;
    }

    /** The hosts that failed, each with its report. */
    Map<JobHost, String> losses() {
        return losses;
    }

    boolean isEmpty() {
        return active.isEmpty();
    }

    @Override
    public void close() {
        List.copyOf(active.keySet()).forEach(this::retire);
    }

    private final class EventRelay implements Node.Listener {
        private final JobHost host;

        EventRelay(JobHost host) {
            this.host = host;
        }

        @Override
        public void reached(Topology topology, ProcessLimits hostLimits) {
            events.add(new AttemptEvent.Reached(host, topology, hostLimits));
        }

        @Override
        public void output(int rank, Node.Channel channel, byte[] bytes) {
            output.accept(rank, channel, bytes);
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
