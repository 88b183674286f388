package org.jshmem.topology.placement;

import java.util.Optional;
import org.jshmem.mca.Fault;
import org.jshmem.topology.Level;
import org.jshmem.topology.placement.BindPolicy.Qualifier;
import org.jshmem.topology.placement.MapPolicy.Kind;
import org.jshmem.topology.placement.MapPolicy.Modifier;

/**
 * A job's three policies, checked against each other, with the defaults that follow from them.
 *
 * @param oversubscribe the flag {@code --oversubscribe}, which unlike the modifier also allows overloaded bindings
 * @param physicalRankfile whether a rankfile's numbers are the operating system's
 */
public record Policies(
        MapPolicy map, Optional<RankPolicy> rank, BindPolicy bind, boolean oversubscribe, boolean physicalRankfile) {

    public Policies {
        Kind kind = map.kind();
        boolean byLine = kind == Kind.SEQ || kind == Kind.RANKFILE;
        boolean toCpus = bind.kind() == BindPolicy.Kind.DEFAULT
                || bind.level()
                        .filter(level -> level.compareTo(Level.CORE) >= 0)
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
                kind == Kind.RANKFILE && !toCpus && !bind.isOff(),
                both + "the rankfile says what each PE is bound to. Leave --bind-to out.");
        refuse(
                kind == Kind.RANKFILE && (map.has(Modifier.PE) || map.has(Modifier.PE_LIST)),
                "PE=n and CPU lists conflict with a rankfile, which gives each PE its CPUs. Leave them out.");
        refuse(
                map.has(Modifier.PE_LIST) && bind.isOff(),
                both + "only binding keeps PEs on the listed CPUs. Leave --bind-to out.");
        refuse(
                !map.has(Modifier.PE_LIST)
                        && (bind.kind() == BindPolicy.Kind.CPU_LIST
                                || bind.has(Qualifier.ORDERED)
                                || map.has(Modifier.ORDERED)),
                "Binding to cpu-list, and ORDERED, need the CPUs. Add a list such as --cpu-list 0,2,4-6.");
        refuse(
                (bind.has(Qualifier.ORDERED) || map.has(Modifier.ORDERED))
                        && (bind.kind() == BindPolicy.Kind.OBJECT || map.has(Modifier.PE)),
                "ORDERED gives each PE one CPU of the list, so it conflicts with PE=n and with binding to an object."
                        + " Use --bind-to cpu-list:ordered alone.");
        refuse(
                map.has(Modifier.FILE) && !byLine,
                "--map-by " + map + ": FILE belongs to seq and rankfile. To list hosts, use --hostfile.");
        refuse(map.has(Modifier.DEVICE) && kind != Kind.DIST, "--map-by " + map + ": DEVICE belongs to dist.");
        refuse(
                kind == Kind.DIST && !map.has(Modifier.DEVICE),
                "--map-by dist needs a network device. Write dist:DEVICE=eth0 or dist:DEVICE=auto,"
                        + " or set rmaps_dist_device.");
    }

    /** What counts as one CPU. */
    Level unit() {
        Optional<Level> threads = Optional.of(Level.HWTHREAD);
        return map.has(Modifier.HWTCPUS)
                        || map.level().equals(threads)
                        || bind.level().equals(threads)
                ? Level.HWTHREAD
                : Level.CORE;
    }

    /** The object that PEs are mapped to; empty when they are mapped to whole hosts. */
    Optional<Level> mappedLevel(int pes) {
        return switch (map.kind()) {
            case DEFAULT ->
                pes > 2 ? Optional.of(Level.NUMA) : Optional.of(Level.CORE).filter(_ -> !map.has(Modifier.PE));
            case DIST -> Optional.of(Level.NUMA);
            default -> map.level();
        };
    }

    RankPolicy ranking(int pes) {
        RankPolicy policy = rank.orElseGet(() -> switch (map.kind()) {
            case NODE, BOARD -> new RankPolicy(RankPolicy.Kind.NODE, Optional.empty(), RankPolicy.Order.CYCLE);
            case OBJECT -> new RankPolicy(RankPolicy.Kind.OBJECT, map.level(), RankPolicy.Order.CYCLE);
            default -> RankPolicy.BY_SLOT;
        });
        return policy.kind() == RankPolicy.Kind.OBJECT && policy.level().isEmpty()
                ? new RankPolicy(policy.kind(), mappedLevel(pes), policy.order())
                : policy;
    }

    /** The object that PEs are bound to. Unless an option names one there is none: docs/placement.md says why. */
    Optional<Level> boundLevel() {
        if (bind.kind() != BindPolicy.Kind.DEFAULT || ordered()) {
            return bind.level();
        }
        if (map.has(Modifier.PE)) {
            return Optional.of(unit());
        }
        return map.kind() == Kind.DIST ? Optional.of(Level.NUMA) : map.level();
    }

    /** Whether the user asked for binding, so that failing to bind is an error. */
    boolean bindingRequested() {
        return bind.kind() != BindPolicy.Kind.DEFAULT || map.has(Modifier.PE) || ordered();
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
