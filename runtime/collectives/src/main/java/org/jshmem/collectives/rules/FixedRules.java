package org.jshmem.collectives.rules;

import static org.jshmem.collectives.rules.CollectiveKind.HIERARCHICAL;
import static org.jshmem.collectives.rules.CollectiveKind.SHARED;

import java.util.ArrayList;
import java.util.List;
import org.jshmem.collectives.algorithms.AlgorithmTuning;
import org.jshmem.collectives.messaging.HostLayout;

/**
 * The tuned component's own choices, by locality, team size and the bytes in one PE's buffer or block.
 * A host is crowded when its PEs outnumber their CPUs. docs/reference/collectives.md says which rules were measured.
 */
final class FixedRules {
    private static final long KIB = 1 << 10;
    private static final int FEW_PES = 8;

    private final List<AlgorithmRule> rules = new ArrayList<>();

    private FixedRules() {}

    static List<AlgorithmRule> of(CollectiveKind collective, HostLayout hostLayout) {
        FixedRules table = new FixedRules();
        if (hostLayout.hosts() == 1) {
            return hostLayout.crowded()
                    ? table.withinCrowdedHost(collective, hostLayout.size())
                    : table.withinHost(collective, hostLayout.size());
        }
        if (hostLayout.hosts() < hostLayout.size() && collective.hasHierarchical()) {
            return table.withLeaders(collective, hostLayout.size());
        }
        if (hostLayout.crowdedAndLarge()) {
            return table.manyCrowdedAcrossHosts(collective);
        }
        return hostLayout.size() <= FEW_PES
                ? table.fewAcrossHosts(collective, hostLayout.size())
                : table.manyAcrossHosts(collective);
    }

    /** Small messages save {@code shared} its second barrier, so long as a PE has few to send. */
    private List<AlgorithmRule> withinHost(CollectiveKind collective, int pes) {
        long small = pes > FEW_PES ? 0 : 2 * KIB / pes;
        return switch (collective) {
            case BARRIER -> then(SHARED);
            case ALLREDUCE -> upTo(KIB, "recursive_doubling").then(SHARED);
            case ALLGATHER -> upTo(small, "linear").upTo(32 * KIB, SHARED).then("linear");
            case ALLTOALL, REDUCE -> upTo(small, "linear").then(SHARED);
            case BCAST, GATHER, SCATTER -> upTo(small, "basic_linear").then(SHARED);
            case REDUCE_SCATTER -> upTo(pes == 2 ? 256 : 0, "ring").then(SHARED);
            case SCAN -> upTo(pes == 2 ? 2 * KIB : 0, "linear").then(SHARED);
        };
    }

    /** Each wait costs a turn on a CPU, which is worth copying many more bytes to avoid. */
    private List<AlgorithmRule> withinCrowdedHost(CollectiveKind collective, int pes) {
        long small = pes > FEW_PES ? 0 : 16 * KIB / pes;
        return switch (collective) {
            case BARRIER, REDUCE_SCATTER -> then(SHARED);
            case ALLREDUCE -> upTo(KIB, SHARED).upTo(small, "basic_linear").then(SHARED);
            case ALLGATHER -> upTo(small, "linear").upTo(32 * KIB, SHARED).then("linear");
            case ALLTOALL -> upTo(small, "linear").then(SHARED);
            case REDUCE -> upTo(2 * small, "linear").then(SHARED);
            case BCAST, GATHER ->
                upTo(pes > FEW_PES ? 0 : 256 * KIB, "basic_linear").then(SHARED);
            case SCATTER -> upTo(pes > FEW_PES ? 0 : 16 * KIB, "basic_linear").then(SHARED);
            case SCAN -> upTo(2 * small, "recursive_doubling").then(SHARED);
        };
    }

    /** With so few PEs that leaders save hardly a message, their extra steps within each host pay only for bulk. */
    private List<AlgorithmRule> withLeaders(CollectiveKind collective, int pes) {
        if (pes > 4) {
            return then(HIERARCHICAL);
        }
        return switch (collective) {
            case ALLGATHER -> upTo(16 * KIB, "linear").then(HIERARCHICAL);
            case BCAST -> then("binomial");
            case REDUCE -> upTo(16 * KIB, "binomial").then(HIERARCHICAL);
            default -> then(HIERARCHICAL);
        };
    }

    private List<AlgorithmRule> fewAcrossHosts(CollectiveKind collective, int pes) {
        return switch (collective) {
            case BARRIER -> then("recursive_doubling");
            case ALLREDUCE -> upTo(256 * KIB, "recursive_doubling").then("ring");
            case BCAST -> then("binomial");
            case REDUCE -> then(pes == 3 ? "pipeline" : "binomial");
            case ALLGATHER -> then(pes <= 4 ? "linear" : "recursive_doubling");
            case ALLTOALL -> upTo(pes <= 4 ? 0 : 512, "modified_bruck").then("linear");
            case SCAN -> then("linear");
            case GATHER, SCATTER -> then("basic_linear");
            case REDUCE_SCATTER ->
                upTo(pes == 2 ? 0 : 32 * KIB, "recursive_halving").then("ring");
        };
    }

    /** Each message costs a turn on a CPU, and each connection two of the host's descriptors, so trees do best. */
    private List<AlgorithmRule> manyCrowdedAcrossHosts(CollectiveKind collective) {
        return switch (collective) {
            case BARRIER -> then("tree");
            case ALLREDUCE -> then("nonoverlapping");
            case ALLGATHER -> upTo(128 * KIB, "recursive_doubling").then("ring");
            default -> manyAcrossHosts(collective);
        };
    }

    /** The fewest steps for small sizes, and the fewest bytes for large ones. */
    private List<AlgorithmRule> manyAcrossHosts(CollectiveKind collective) {
        return switch (collective) {
            case BARRIER -> then("bruck");
            case ALLREDUCE ->
                upTo(32 * KIB, "recursive_doubling")
                        .upTo(4096 * KIB, "rabenseifner")
                        .then("ring");
            case BCAST -> upTo(512 * KIB, "binomial").then("scatter_allgather");
            case REDUCE -> upTo(128 * KIB, "binomial").then("rabenseifner");
            case ALLGATHER -> upTo(128 * KIB, "bruck").then("ring");
            case ALLTOALL -> upTo(512, "modified_bruck").then("linear");
            case GATHER, SCATTER -> upTo(8 * KIB, "binomial").then("basic_linear");
            case REDUCE_SCATTER -> upTo(32 * KIB, "recursive_halving").then("ring");
            case SCAN -> then("recursive_doubling");
        };
    }

    /** A rule for the sizes that earlier ones leave, up to this one. 0 adds none. */
    private FixedRules upTo(long maxBytes, String algorithm) {
        if (maxBytes > 0) {
            String origin =
                    maxBytes == Long.MAX_VALUE ? "the fixed rules" : "the fixed rule for up to " + maxBytes + " bytes";
            rules.add(new AlgorithmRule(0, maxBytes, algorithm, AlgorithmTuning.NONE, origin));
        }
        return this;
    }

    private List<AlgorithmRule> then(String algorithm) {
        return upTo(Long.MAX_VALUE, algorithm).rules;
    }
}
