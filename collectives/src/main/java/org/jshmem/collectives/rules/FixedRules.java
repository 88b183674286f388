package org.jshmem.collectives.rules;

import java.util.ArrayList;
import java.util.List;
import org.jshmem.collectives.algorithms.Tuning;
import org.jshmem.collectives.wire.Shape;

/**
 * The tuned component's own choices, by locality, team size and the bytes in one PE's buffer or block.
 * docs/collectives.md says which were measured, and how.
 */
final class FixedRules {
    private static final long KIB = 1 << 10;

    private final List<Rule> rules = new ArrayList<>();

    private FixedRules() {}

    static List<Rule> of(Collective collective, Shape shape) {
        FixedRules table = new FixedRules();
        if (shape.hosts() == 1) {
            return table.withinHost(collective, shape);
        }
        if (shape.hosts() < shape.size() && collective.hasHierarchical()) {
            return table.then(Collective.HIERARCHICAL);
        }
        return table.acrossHosts(collective, shape.size());
    }

    private List<Rule> withinHost(Collective collective, Shape shape) {
        return switch (collective) {
            case ALLREDUCE -> upTo(shape.crowded() ? 0 : KIB, "recursive_doubling").then(Collective.SHARED);
            default -> then(Collective.SHARED);
        };
    }

    private List<Rule> acrossHosts(Collective collective, int pes) {
        return switch (collective) {
            case BARRIER -> then("recursive_doubling");
            case ALLREDUCE -> upTo(64 * KIB, "recursive_doubling").then("ring");
            case BCAST, REDUCE -> then("binomial");
            case ALLGATHER -> then(pes < 4 ? "linear" : "bruck");
            case ALLTOALL -> then("linear");
            case GATHER, SCATTER -> then("basic_linear");
            case REDUCE_SCATTER -> then("ring");
            case SCAN -> then("linear");
        };
    }

    /** A rule for the sizes that earlier ones leave, up to this one. 0 adds none. */
    private FixedRules upTo(long maxBytes, String algorithm) {
        if (maxBytes > 0) {
            String origin = maxBytes == Long.MAX_VALUE ? "the fixed rules" : "the fixed rule for up to " + maxBytes + " bytes";
            rules.add(new Rule(0, maxBytes, algorithm, Tuning.NONE, origin));
        }
        return this;
    }

    private List<Rule> then(String algorithm) {
        return upTo(Long.MAX_VALUE, algorithm).rules;
    }
}
