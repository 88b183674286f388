package org.jshmem.collectives.rules;

import java.util.List;
import org.jshmem.collectives.messaging.HostLayout;

/** A file's rules for one collective on teams within a range of sizes, both ends included. The first that fits wins. */
record RuleSet(
        CollectiveKind collective, long minPes, long maxPes, RankDistribution distribution, List<AlgorithmRule> rules) {
    /** How a team must be spread over hosts: Open MPI's {@code comm_rank_distribution}. */
    enum RankDistribution {
        ANY,
        ONE_PER_NODE,
        SINGLE_NODE
    }

    boolean fits(HostLayout team) {
        return minPes <= team.size()
                && team.size() <= maxPes
                && switch (distribution) {
                    case ANY -> true;
                    case ONE_PER_NODE -> team.hosts() == team.size();
                    case SINGLE_NODE -> team.hosts() == 1;
                };
    }
}
