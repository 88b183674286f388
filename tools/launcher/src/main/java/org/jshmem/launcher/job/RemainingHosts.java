package org.jshmem.launcher.job;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.jshmem.mca.errors.Fault;
import org.jshmem.placement.hosts.JobHost;
import org.jshmem.placement.policies.Placement;
import org.jshmem.placement.policies.PlacementRequest;
import org.jshmem.topology.Topology;

/**
 * The hosts that a job still has, over all its attempts. Each keeps the PEs and bindings that it has when no host is
 * lost, so no policy, slot count or limit can stand in the way of a restart. The ranks close up in their old order.
 */
final class RemainingHosts {
    private final PlacementRequest request;
    private final OptionalInt minPes;
    private final Map<JobHost, Topology> topologies = new HashMap<>();
    private final Set<JobHost> dropped = new LinkedHashSet<>();

    /** Without {@code minPes}, the job needs all of its hosts. */
    RemainingHosts(PlacementRequest request, OptionalInt minPes) {
        this.request = request;
        this.minPes = minPes;
    }

    List<JobHost> list() {
        return request.hosts().stream().filter(host -> !dropped.contains(host)).toList();
    }

    void reached(JobHost host, Topology topology) {
        topologies.put(host, topology);
    }

    boolean mayDrop() {
        return minPes.isPresent();
    }

    void drop(JobHost host) {
        dropped.add(host);
    }

    /** Every PE's place, by rank, once each host has been reached or dropped. */
    List<Placement> place() {
        List<Placement> kept = new ArrayList<>();
        for (Placement pe : placeOnAllHosts()) {
            if (!dropped.contains(pe.host())) {
                kept.add(new Placement(kept.size(), pe.host(), pe.topology(), pe.cpus()));
            }
        }
        return kept;
    }

    /** Why the job cannot go on, if too few PEs are left. */
    Optional<String> whyTooFewPes() {
        if (minPes.isEmpty()) {
            return Optional.empty();
        }
        int left = place().size();
        if (left >= minPes.getAsInt()) {
            return Optional.empty();
        }
        if (dropped.isEmpty()) {
            throw Fault.badInput("--min-pes " + minPes.getAsInt() + " is more than the job has (" + pes(left)
                    + "). Lower it, or start more PEs.");
        }
        return Optional.of("the job cannot go on: without " + droppedNames() + " it has " + pes(left)
                + ", fewer than --min-pes " + minPes.getAsInt());
    }

    /** What the user is told before a start that lacks some hosts. */
    Optional<String> droppedHostsNotice(int pes) {
        return dropped.isEmpty()
                ? Optional.empty()
                : Optional.of("jshmem: going on without " + droppedNames() + ", on " + pes(pes));
    }

    /** A host that never answered is taken to be like the first that did. */
    private List<Placement> placeOnAllHosts() {
        return request.hosts().stream()
                .flatMap(host -> Optional.ofNullable(topologies.get(host)).stream())
                .findFirst()
                .map(first -> request.place(host -> topologies.getOrDefault(host, first)))
                .orElse(List.of());
    }

    private String droppedNames() {
        return dropped.stream().map(JobHost::label).collect(joining(", "));
    }

    private static String pes(int count) {
        return count + (count == 1 ? " PE" : " PEs");
    }
}
