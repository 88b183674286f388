package org.jshmem.topology.placement;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;
import org.jshmem.mca.Fault;
import org.jshmem.topology.Topology;
import org.jshmem.topology.hosts.Assignment;
import org.jshmem.topology.hosts.Host;
import org.jshmem.topology.hosts.HostList;
import org.jshmem.topology.hosts.SmallHeap;
import org.jshmem.topology.placement.Machine.Pe;
import org.jshmem.topology.placement.MapPolicy.Modifier;

/** All that a user said about where PEs go. What can be refused without knowing the hosts is refused on creation. */
public final class PlacementRequest {
    private final Policies policies;
    private final OptionalInt pes;
    private final SlotCheck slotCheck;
    private final List<Host> hosts;
    /** A line for each rank under seq and rankfile, and otherwise empty. */
    private final List<Assignment> sequence;

    /** With no number of PEs, all slots are filled. */
    public PlacementRequest(HostList list, OptionalInt pes, Policies policies) {
        MapPolicy map = policies.map();
        this.policies = policies;
        this.pes = pes;
        pes.ifPresent(PlacementRequest::checkSize);
        slotCheck = new SlotCheck(policies.oversubscribe()
                || map.has(Modifier.OVERSUBSCRIBE)
                || (!list.given() && !map.has(Modifier.NOOVERSUBSCRIBE)));
        sequence = Sequence.lines(list, pes, map);
        hosts = sequence.isEmpty()
                ? list.hosts().stream()
                        .filter(host -> !(host.local() && map.has(Modifier.NOLOCAL)))
                        .toList()
                : sequence.stream().map(Assignment::host).distinct().toList();
        if (hosts.isEmpty()) {
            throw Fault.badInput("NOLOCAL leaves no host to run on. List other hosts with --host or --hostfile.");
        }
        if (pes.isPresent() && hosts.stream().allMatch(host -> host.slots().isPresent())) {
            slotCheck.total(
                    pes.getAsInt(),
                    hosts,
                    hosts.stream().mapToInt(host -> host.slots().orElseThrow()).toArray());
        }
    }

    /** The hosts that may get PEs, and whose topologies {@link #place} therefore needs. */
    public List<Host> hosts() {
        return hosts;
    }

    /**
     * Every PE's place, by rank. The result depends on nothing but this request and the topologies.
     *
     * @throws Fault when the PEs do not fit
     */
    public List<Placement> place(Function<Host, Topology> topologies) {
        return SmallHeap.orRefuse(() -> placeAll(topologies));
    }

    private List<Placement> placeAll(Function<Host, Topology> topologies) {
        int cpusPerSlot = pes.isPresent() ? 1 : policies.map().cpusPerPe();
        // A quota only lowers the default size: it refuses no PEs that the user asked for.
        boolean withinQuota =
                pes.isEmpty() && sequence.isEmpty() && policies.map().kind() != MapPolicy.Kind.PPR;
        List<Machine> machines = hosts.stream()
                .map(host -> new Machine(host, topologies.apply(host), policies, cpusPerSlot, withinQuota))
                .toList();
        List<Pe> ranked =
                sequence.isEmpty() ? mapAndRank(machines) : Sequence.map(sequence, machines, policies, slotCheck);
        Map<Machine, Integer> seen = new HashMap<>();
        for (Pe pe : ranked) {
            pe.localRank = seen.merge(pe.machine, 1, Integer::sum) - 1;
        }
        for (Machine machine : machines) {
            if (!machine.pes.isEmpty()) {
                Binding.bind(machine, policies, policies.mappedLevel(ranked.size()));
            }
        }
        List<Placement> placements = new ArrayList<>();
        for (Pe pe : ranked) {
            placements.add(new Placement(placements.size(), pe.machine.host, pe.machine.topology, pe.binding));
        }
        return placements;
    }

    private List<Pe> mapAndRank(List<Machine> machines) {
        Mapping mapping = new Mapping(machines, policies, slotCheck);
        int size = checkSize(pes.isPresent() ? pes.getAsInt() : mapping.naturalSize());
        mapping.map(size);
        return Ranking.rank(machines, policies.ranking(size));
    }

    private static int checkSize(long pes) {
        if (pes < 1 || pes > Host.MAX_SLOTS) {
            throw Fault.badInput(
                    "A job cannot have " + pes + " PEs. Give -n a number from 1 to " + Host.MAX_SLOTS + ".");
        }
        return (int) pes;
    }
}
