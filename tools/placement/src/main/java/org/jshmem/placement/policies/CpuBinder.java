package org.jshmem.placement.policies;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jshmem.mca.errors.Fault;
import org.jshmem.placement.policies.BindPolicy.Qualifier;
import org.jshmem.placement.policies.HostOccupancy.MappedPe;
import org.jshmem.placement.policies.MapPolicy.Modifier;
import org.jshmem.topology.BindingMethod;
import org.jshmem.topology.CpuSet;
import org.jshmem.topology.TopologyLevel;

/** Picks the CPUs of one host's PEs. */
final class CpuBinder {
    private final HostOccupancy machine;
    private final PlacementPolicies policies;
    private final List<CpuSet> targets;
    private final int[] capacity;
    /** How many of each target's CPUs have been taken. */
    private final int[] load;

    private boolean overloaded;

    private CpuBinder(HostOccupancy machine, PlacementPolicies policies, List<CpuSet> targets) {
        this.machine = machine;
        this.policies = policies;
        this.targets = targets;
        capacity = targets.stream().mapToInt(machine::capacity).toArray();
        load = new int[targets.size()];
    }

    /** Binds the PEs that no line of a file has bound already. */
    static void bind(HostOccupancy machine, PlacementPolicies policies, Optional<TopologyLevel> mappedLevel) {
        List<MappedPe> pes =
                machine.pes.stream().filter(pe -> pe.binding.isEmpty()).toList();
        if (policies.bind().isOff() || !isSupported(machine, policies, pes.size() < machine.pes.size())) {
            machine.pes.forEach(pe -> pe.binding = Optional.empty());
            return;
        }
        // PEs that get no object of their own still keep to the user's CPU list.
        Optional<CpuSet> fallback =
                Optional.of(machine.cpus).filter(_ -> policies.map().has(Modifier.PE_LIST));
        List<CpuSet> targets = targets(machine, policies);
        CpuBinder binding = new CpuBinder(machine, policies, targets);
        boolean inPlace = mappedLevel.equals(policies.boundLevel());
        for (MappedPe pe : pes) {
            pe.binding = targets.isEmpty() ? fallback : Optional.of(binding.take(binding.choose(pe, inPlace)));
        }
        if (policies.overloadAllowed()) {
            return;
        }
        if (policies.bindingRequested() && binding.overloaded) {
            throw binding.overload(pes.size());
        }
        if (!policies.bindingRequested() && (binding.overloaded || machine.pes.size() > machine.slots)) {
            pes.forEach(pe -> pe.binding = fallback);
        }
    }

    private static boolean isSupported(HostOccupancy machine, PlacementPolicies policies, boolean fileBinds) {
        boolean supported = machine.topology.binder() != BindingMethod.NONE;
        boolean required =
                policies.bindingRequested() || fileBinds || policies.map().has(Modifier.PE_LIST);
        if (!supported && required && !policies.bind().has(Qualifier.IF_SUPPORTED)) {
            throw Fault.badInput("Cannot bind PEs on " + machine.host.label() + ": binding needs Linux."
                    + " Use --bind-to none, or add :if-supported to --bind-to.");
        }
        return supported;
    }

    private static List<CpuSet> targets(HostOccupancy machine, PlacementPolicies policies) {
        if (policies.ordered()) {
            return machine.units;
        }
        if (policies.bind().kind() == BindPolicy.BindKind.CPU_LIST) {
            return List.of(machine.cpus);
        }
        Optional<TopologyLevel> level = policies.boundLevel();
        List<CpuSet> targets = level.map(machine::objects).orElse(List.of());
        if (targets.isEmpty() && policies.bindingRequested() && !policies.bind().has(Qualifier.IF_SUPPORTED)) {
            throw Fault.badInput("Cannot bind to " + level.orElseThrow() + ": " + machine.host.label()
                    + " has none. Choose a level that 'jshmem topo' shows, or add :if-supported to --bind-to.");
        }
        // With no known device position, dist maps by slot, and then there is nothing to stay near.
        boolean pointless = !policies.bindingRequested()
                && policies.map().kind() == MapPolicy.MapKind.DIST
                && machine.pes.getFirst().place.equals(machine.cpus);
        return pointless ? List.of() : targets;
    }

    /** The first target for a PE. */
    private int choose(MappedPe pe, boolean inPlace) {
        if (policies.ordered()) {
            return pe.localRank % targets.size();
        }
        int least = leastUsed(pe.place).orElseGet(() -> leastUsed(machine.cpus).orElseThrow());
        // A PE leaves its place only for a neighbour of the same kind, or when the user never chose that place.
        boolean mayLeave = inPlace || policies.map().kind() == MapPolicy.MapKind.DEFAULT;
        if (hasRoom(least) || !mayLeave) {
            return least;
        }
        IntStream forward = IntStream.range(least + 1, targets.size());
        IntStream backward = IntStream.iterate(least - 1, i -> i >= 0, i -> i - 1);
        return IntStream.concat(forward, backward)
                .filter(this::hasRoom)
                .findFirst()
                .orElse(least);
    }

    /** Of the targets within a place, the least used that has room, or else the least used. */
    private Optional<Integer> leastUsed(CpuSet place) {
        return IntStream.range(0, targets.size())
                .filter(i -> targets.get(i).intersects(place))
                .boxed()
                .min(Comparator.<Integer, Boolean>comparing(i -> !hasRoom(i)).thenComparingInt(i -> load[i]));
    }

    private boolean hasRoom(int target) {
        return load[target] < capacity[target];
    }

    /** Takes a PE's CPUs from one target and, under PE=n, from those that follow it. */
    private CpuSet take(int first) {
        CpuSet cpus = CpuSet.EMPTY;
        int needed = policies.map().cpusPerPe();
        for (int i = first; needed > 0; i = (i + 1) % targets.size()) {
            int taken = Math.min(needed, capacity[i]);
            load[i] += taken;
            overloaded |= load[i] > capacity[i];
            needed -= taken;
            cpus = cpus.or(targets.get(i));
        }
        return cpus;
    }

    private Fault overload(int pes) {
        int needed = pes * policies.map().cpusPerPe();
        String units = " " + policies.unit() + "s";
        String cause = needed > machine.units.size()
                ? "they need " + needed + units + ", and it has " + machine.units.size() + ". Start fewer PEs"
                : "the mapping gives some part of it more PEs than it has" + units + " for. Map by slot";
        return Fault.badInput("Cannot bind " + pes + " PEs on " + machine.host.label() + ": " + cause
                + ", leave them unbound, or let them share CPUs with --oversubscribe.");
    }
}
