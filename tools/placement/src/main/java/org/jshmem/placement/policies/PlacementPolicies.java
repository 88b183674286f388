package org.jshmem.placement.policies;

import java.util.Optional;
import org.jshmem.mca.errors.Fault;
import org.jshmem.placement.policies.BindPolicy.Qualifier;
import org.jshmem.placement.policies.MapPolicy.MapKind;
import org.jshmem.placement.policies.MapPolicy.Modifier;
import org.jshmem.topology.TopologyLevel;

/**
 * A job's three policies, checked against each other, with the defaults that follow from them.
 *
 * @param oversubscribe the flag {@code --oversubscribe}, which unlike the modifier also allows overloaded bindings
 * @param physicalRankfile whether a rankfile's numbers are the operating system's
 */
public record PlacementPolicies(
        MapPolicy map, Optional<RankPolicy> rank, BindPolicy bind, boolean oversubscribe, boolean physicalRankfile) {

    public PlacementPolicies {
        MapKind kind = map.kind();
        boolean byLine = kind == MapKind.SEQ || kind == MapKind.RANKFILE;
        boolean toCpus = bind.kind() == BindPolicy.BindKind.DEFAULT
                || bind.level()
                        .filter(level -> level.compareTo(TopologyLevel.CORE) >= 0)
                        .isPresent();
        String both = "--map-by " + map + " and --bind-to " + bind + " conflict: ";
        refuse(
                oversubscribe && map.has(Modifier.NOOVERSUBSCRIBE),
                "--oversubscribe and NOOVERSUBSCRIBE conflict. Give only one of them.");
        refuse(
                byLine && rank.isPresent(),
                "--rank-by conflicts with seq and with a rankfile, whose lines give the ranks. Leave it out.");
        refuse(
                map.has(Modifier.PE) && !toCpus,
                both + "PE=n binds each PE to n CPUs. Bind to core or hwthread, or leave --bind-to out.");
        refuse(
                kind == MapKind.RANKFILE && !toCpus && !bind.isOff(),
                both + "the rankfile says what each PE is bound to. Leave --bind-to out.");
        refuse(
                kind == MapKind.RANKFILE && (map.has(Modifier.PE) || map.has(Modifier.PE_LIST)),
                "PE=n and CPU lists conflict with a rankfile, which gives each PE its CPUs. Leave them out.");
        refuse(
                map.has(Modifier.PE_LIST) && bind.isOff(),
                both + "only binding keeps PEs on the listed CPUs. Leave --bind-to out.");
        refuse(
                !map.has(Modifier.PE_LIST)
                        && (bind.kind() == BindPolicy.BindKind.CPU_LIST
                                || bind.has(Qualifier.ORDERED)
                                || map.has(Modifier.ORDERED)),
                "Binding to cpu-list, and ORDERED, need the CPUs. Add a list such as --cpu-list 0,2,4-6.");
        refuse(
                (bind.has(Qualifier.ORDERED) || map.has(Modifier.ORDERED))
                        && (bind.kind() == BindPolicy.BindKind.OBJECT || map.has(Modifier.PE)),
                "ORDERED gives each PE one CPU of the list, so it conflicts with PE=n and with binding to an object."
                        + " Use --bind-to cpu-list:ordered alone.");
        refuse(
                map.has(Modifier.FILE) && !byLine,
                "--map-by " + map + ": FILE belongs to seq and rankfile. To list hosts, use --hostfile.");
        refuse(map.has(Modifier.DEVICE) && kind != MapKind.DIST, "--map-by " + map + ": DEVICE belongs to dist.");
        refuse(
                kind == MapKind.DIST && !map.has(Modifier.DEVICE),
                "--map-by dist needs a network device. Write dist:DEVICE=eth0 or dist:DEVICE=auto,"
                        + " or set rmaps_dist_device.");
    }

    /** What counts as one CPU. */
    TopologyLevel unit() {
        Optional<TopologyLevel> threads = Optional.of(TopologyLevel.HWTHREAD);
        return map.has(Modifier.HWTCPUS)
                        || map.level().equals(threads)
                        || bind.level().equals(threads)
                ? TopologyLevel.HWTHREAD
                : TopologyLevel.CORE;
    }

    /** The object that PEs are mapped to; empty when they are mapped to whole hosts. */
    Optional<TopologyLevel> mappedLevel(int pes) {
        return switch (map.kind()) {
            case DEFAULT ->
                pes > 2
                        ? Optional.of(TopologyLevel.NUMA)
                        : Optional.of(TopologyLevel.CORE).filter(_ -> !map.has(Modifier.PE));
            case DIST -> Optional.of(TopologyLevel.NUMA);
            default -> map.level();
        };
    }

    RankPolicy ranking(int pes) {
        RankPolicy policy = rank.orElseGet(() -> switch (map.kind()) {
            case NODE, BOARD -> new RankPolicy(RankPolicy.RankKind.NODE, Optional.empty(), RankPolicy.RankOrder.CYCLE);
            case OBJECT -> new RankPolicy(RankPolicy.RankKind.OBJECT, map.level(), RankPolicy.RankOrder.CYCLE);
            default -> RankPolicy.BY_SLOT;
        });
        return policy.kind() == RankPolicy.RankKind.OBJECT && policy.level().isEmpty()
                ? new RankPolicy(policy.kind(), mappedLevel(pes), policy.order())
                : policy;
    }

    /** The object that PEs are bound to. Unless an option names one there is none: docs/reference/placement.md says why. */
    Optional<TopologyLevel> boundLevel() {
        if (bind.kind() != BindPolicy.BindKind.DEFAULT || ordered()) {
            return bind.level();
        }
        if (map.has(Modifier.PE)) {
            return Optional.of(unit());
        }
        return map.kind() == MapKind.DIST ? Optional.of(TopologyLevel.NUMA) : map.level();
    }

    /** Whether the user asked for binding, so that failing to bind is an error. */
    boolean bindingRequested() {
        return bind.kind() != BindPolicy.BindKind.DEFAULT || map.has(Modifier.PE) || ordered();
    }

    boolean ordered() {
        return bind.has(Qualifier.ORDERED) || map.has(Modifier.ORDERED);
    }

    boolean overloadAllowed() {
        return bind.has(Qualifier.OVERLOAD_ALLOWED)
                || (oversubscribe && bindingRequested() && !bind.has(Qualifier.NO_OVERLOAD));
    }

    private static void refuse(boolean conflict, String message) {
        if (conflict) {
            throw Fault.badInput(message);
        }
    }
}
