package org.jshmem.topology.placement;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import org.jshmem.topology.Topology;
import org.jshmem.topology.hosts.Host;
import org.jshmem.topology.hosts.HostList;

/** All that a user said about where PEs go. */
public record PlacementRequest(HostList hostList, OptionalInt pes) {
    public List<Host> hosts() {
        return hostList.hosts();
    }

    public HostList.Source source() {
        return hostList.source();
    }

    /** Every PE's place, by rank. */
    public List<Placement> place(Function<Host, Topology> topologies) {
        List<Placement> placements = new ArrayList<>();
        for (Host host : hosts()) {
            Topology topology = topologies.apply(host);
            int slots = host.slots().orElse(topology.cpus().size());
            int left = pes.isPresent() ? pes.getAsInt() - placements.size() : slots;
            int count = host.equals(hosts().getLast()) ? left : Math.min(left, slots);
            for (int i = 0; i < count; i++) {
                placements.add(new Placement(placements.size(), host, topology, i, count, Optional.empty(), count));
            }
        }
        return placements;
    }
}
