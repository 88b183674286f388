package org.jshmem.placement.policies;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jshmem.mca.errors.Fault;
import org.jshmem.placement.hosts.JobHost;
import org.jshmem.topology.CpuSet;
import org.jshmem.topology.Topology;
import org.jshmem.topology.TopologyLevel;
import org.jshmem.topology.TopologyPart;

/** One host while PEs are being placed on it. */
final class HostOccupancy {
    /** One PE, which mapping creates and which ranking and binding fill in. */
    static final class MappedPe {
        final HostOccupancy machine;
        /** The CPUs of the object that it is mapped to. */
        final CpuSet place;

        int localRank;
        Optional<CpuSet> binding = Optional.empty();

        private MappedPe(HostOccupancy machine, CpuSet place) {
            this.machine = machine;
            this.place = place;
        }
    }

    final JobHost host;
    final Topology topology;
    /** The topology within the user's CPU list. */
    final Topology usable;

    final CpuSet cpus;
    /** What policies count as CPUs, in the order of the user's CPU list if there is one. */
    final List<CpuSet> units;

    final int slots;
    /** In the order in which they were mapped. */
    final List<MappedPe> pes = new ArrayList<>();

    private final CpuSet onePerUnit;

    /**
     * With no slot count from the user, a host has one slot for every {@code cpusPerSlot} CPUs.
     *
     * @param withinQuota whether CPUs beyond the host's quota are left out of that count
     */
    HostOccupancy(JobHost host, Topology topology, PlacementPolicies policies, int cpusPerSlot, boolean withinQuota) {
        this.host = host;
        this.topology = topology;
        units = units(host, topology.parts(policies.unit()), policies);
        cpus = units.stream().reduce(CpuSet.EMPTY, CpuSet::or);
        onePerUnit = CpuSet.of(units.stream().mapToInt(CpuSet::lowest).toArray());
        usable = policies.map().cpuList().isEmpty() ? topology : topology.within(cpus);
        int counted = withinQuota ? Math.min(units.size(), topology.cpuQuota()) : units.size();
        slots = Math.min(host.slots().orElse(Math.max(1, counted / cpusPerSlot)), maxSlots());
    }

    int maxSlots() {
        return host.maxSlots().orElse(JobHost.MAX_SLOTS);
    }

    MappedPe add(CpuSet place) {
        pes.add(new MappedPe(this, place));
        return pes.getLast();
    }

    List<CpuSet> objects(TopologyLevel level) {
        return usable.parts(level).stream().map(TopologyPart::cpus).toList();
    }

    /** The objects of a level or, where there is no such level, the host as one object. */
    List<CpuSet> objectsOrWhole(Optional<TopologyLevel> level) {
        return level.map(this::objects).filter(objects -> !objects.isEmpty()).orElse(List.of(cpus));
    }

    /** How many CPUs an object holds. */
    int capacity(CpuSet object) {
        return Math.max(1, object.and(onePerUnit).size());
    }

    private static List<CpuSet> units(JobHost host, List<TopologyPart> all, PlacementPolicies policies) {
        List<Integer> listed = policies.map().cpuList();
        for (int index : listed) {
            if (index >= all.size()) {
                throw Fault.badInput("The CPU list names " + policies.unit() + " " + index + ", but " + host.label()
                        + " has only " + CpuSet.first(all.size()) + ". Use the logical numbers of 'jshmem topo'.");
            }
        }
        return (listed.isEmpty() ? all.stream() : listed.stream().map(all::get))
                .map(TopologyPart::cpus)
                .toList();
    }
}
