package org.jshmem.placement.policies;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;
import org.jshmem.mca.errors.Fault;
import org.jshmem.placement.hosts.HostList;
import org.jshmem.placement.hosts.JobHost;
import org.jshmem.placement.hosts.RankAssignment;
import org.jshmem.placement.hosts.SmallHeap;
import org.jshmem.placement.policies.HostOccupancy.MappedPe;
import org.jshmem.placement.policies.MapPolicy.Modifier;
import org.jshmem.topology.Topology;

/** All that a user said about where PEs go. What can be refused without knowing the hosts is refused on creation. */
public final class PlacementRequest {
    private final PlacementPolicies policies;
    private final OptionalInt pes;
    private final SlotCheck slotCheck;
    private final List<JobHost> hosts;
    /** A line for each rank under seq and rankfile, and otherwise empty. */
    private final List<RankAssignment> sequence;

    /** With no number of PEs, all slots are filled. */
    public PlacementRequest(HostList list, OptionalInt pes, PlacementPolicies policies) {
        MapPolicy map = policies.map();
        this.policies = policies;
        this.pes = pes;
        pes.ifPresent(PlacementRequest::checkSize);
        slotCheck = new SlotCheck(policies.oversubscribe()
                || map.has(Modifier.OVERSUBSCRIBE)
                || (!list.given() && !map.has(Modifier.NOOVERSUBSCRIBE)));
        sequence = SequentialMapper.lines(list, pes, map);
        hosts = sequence.isEmpty()
                ? list.hosts().stream()
                        .filter(host -> !(host.local() && map.has(Modifier.NOLOCAL)))
                        .toList()
                : sequence.stream().map(RankAssignment::host).distinct().toList();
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
    public List<JobHost> hosts() {
        return hosts;
    }

    /**
     * Every PE's place, by rank. The result depends on nothing but this request and the topologies.
     *
     * @throws Fault when the PEs do not fit
     */
    public List<Placement> place(Function<JobHost, Topology> topologies) {
        return SmallHeap.orRefuse(() -> placeAll(topologies));
    }

    private List<Placement> placeAll(Function<JobHost, Topology> topologies) {
        int cpusPerSlot = pes.isPresent() ? 1 : policies.map().cpusPerPe();
        // A quota only lowers the default size: it refuses no PEs that the user asked for.
        boolean withinQuota =
                pes.isEmpty() && sequence.isEmpty() && policies.map().kind() != MapPolicy.MapKind.PPR;
        List<HostOccupancy> machines = hosts.stream()
                .map(host -> new HostOccupancy(host, topologies.apply(host), policies, cpusPerSlot, withinQuota))
                .toList();
        List<MappedPe> ranked = sequence.isEmpty()
                ? mapAndRank(machines)
                : SequentialMapper.map(sequence, machines, policies, slotCheck);
        Map<HostOccupancy, Integer> seen = new HashMap<>();
        for (MappedPe pe : ranked) {
            pe.localRank = seen.merge(pe.machine, 1, Integer::sum) - 1;
        }
        for (HostOccupancy machine : machines) {
            if (!machine.pes.isEmpty()) {
                CpuBinder.bind(machine, policies, policies.mappedLevel(ranked.size()));
            }
        }
        List<Placement> placements = new ArrayList<>();
        for (MappedPe pe : ranked) {
            placements.add(new Placement(placements.size(), pe.machine.host, pe.machine.topology, pe.binding));
        }
        return placements;
    }

    private List<MappedPe> mapAndRank(List<HostOccupancy> machines) {
        PeMapper mapping = new PeMapper(machines, policies, slotCheck);
        int size = checkSize(pes.isPresent() ? pes.getAsInt() : mapping.naturalSize());
        mapping.map(size);
        return PeRanker.rank(machines, policies.ranking(size));
    }

    private static int checkSize(long pes) {
        if (pes < 1 || pes > JobHost.MAX_SLOTS) {
            throw Fault.badInput(
                    "A job cannot have " + pes + " PEs. Give -n a number from 1 to " + JobHost.MAX_SLOTS + ".");
        }
        return (int) pes;
    }
}
