package org.jshmem.placement.policies;

import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.jshmem.mca.errors.Fault;
import org.jshmem.placement.policies.MapPolicy.MapKind;
import org.jshmem.placement.policies.MapPolicy.Modifier;
import org.jshmem.topology.CpuSet;
import org.jshmem.topology.TopologyLevel;

/** Puts PEs on hosts and their objects, for every policy but seq and rankfile. */
record PeMapper(List<HostOccupancy> machines, PlacementPolicies policies, SlotCheck slotCheck) {
    /** How many PEs start when the user gives no number. */
    long naturalSize() {
        return policies.map().kind() == MapKind.PPR
                ? machines.stream()
                        .mapToLong(machine -> (long) patternObjects(machine).size()
                                * policies.map().perObject())
                        .sum()
                : machines.stream().mapToLong(machine -> machine.slots).sum();
    }

    void map(int pes) {
        if (policies.map().kind() == MapKind.PPR) {
            mapPattern(pes);
            return;
        }
        int[] counts = counts(pes);
        for (int i = 0; i < counts.length; i++) {
            HostOccupancy machine = machines.get(i);
            List<CpuSet> places = counts[i] == 0 ? List.of() : places(machine, pes);
            for (int k = 0; k < counts[i]; k++) {
                add(machine, places.get(k % places.size()));
            }
        }
    }

    private int[] counts(int pes) {
        MapPolicy map = policies.map();
        int[] slots = each(machine -> machine.slots);
        int[] limits = each(HostOccupancy::maxSlots);
        slotCheck.total(pes, machines.stream().map(machine -> machine.host).toList(), slots);
        if (map.kind() == MapKind.NODE) {
            return PesPerHost.evenly(pes, pes > naturalSize() ? limits : slots);
        }
        if (map.has(Modifier.SPAN) && map.kind() != MapKind.SLOT) {
            Optional<TopologyLevel> level = policies.mappedLevel(pes);
            return PesPerHost.byObject(
                    pes, each(machine -> machine.objectsOrWhole(level).size()), limits);
        }
        return PesPerHost.inTurn(pes, slots, limits);
    }

    /** The places that a host's PEs take in turn. */
    private List<CpuSet> places(HostOccupancy machine, int pes) {
        MapPolicy map = policies.map();
        if (map.kind() == MapKind.DIST) {
            return DeviceDistance.places(machine, map.value(Modifier.DEVICE).orElseThrow(), map.cpusPerPe());
        }
        List<CpuSet> objects = machine.objectsOrWhole(policies.mappedLevel(pes));
        boolean tooSmall = objects.stream().anyMatch(object -> machine.capacity(object) < map.cpusPerPe());
        return map.kind() == MapKind.DEFAULT && tooSmall ? List.of(machine.cpus) : objects;
    }

    private void mapPattern(int pes) {
        MapPolicy map = policies.map();
        if (pes > naturalSize()) {
            throw Fault.badInput("--map-by " + map + " places " + naturalSize() + " PEs on these hosts, not " + pes
                    + ". Raise its count, add hosts, or start fewer PEs.");
        }
        int left = pes;
        for (HostOccupancy machine : machines) {
            for (CpuSet object : patternObjects(machine)) {
                for (int k = 0; k < map.perObject() && left > 0; k++, left--) {
                    add(machine, object);
                }
            }
            slotCheck.host(machine, "--map-by " + map);
        }
    }

    private List<CpuSet> patternObjects(HostOccupancy machine) {
        Optional<TopologyLevel> level = policies.map().level();
        if (level.isPresent() && machine.objects(level.get()).isEmpty()) {
            throw Fault.badInput("Cannot map by " + policies.map() + ": " + machine.host.label() + " has no "
                    + level.get() + ". Choose a level that 'jshmem topo' shows.");
        }
        return machine.objectsOrWhole(level);
    }

    private void add(HostOccupancy machine, CpuSet place) {
        MapPolicy map = policies.map();
        if (map.cpusPerPe() > 1 && machine.capacity(place) < map.cpusPerPe()) {
            boolean whole = place.equals(machine.cpus);
            throw Fault.badInput("--map-by " + map + " gives each PE " + map.cpusPerPe() + " " + policies.unit()
                    + "s, but "
                    + (whole ? "" : "the " + map.level().orElse(TopologyLevel.NUMA) + " with CPUs " + place + " on ")
                    + machine.host.label() + " has " + machine.capacity(place) + ". "
                    + (whole ? "Lower PE." : "Lower PE, or map by slot or by a larger object."));
        }
        machine.add(place);
    }

    private int[] each(ToIntFunction<HostOccupancy> value) {
        return machines.stream().mapToInt(value).toArray();
    }
}
