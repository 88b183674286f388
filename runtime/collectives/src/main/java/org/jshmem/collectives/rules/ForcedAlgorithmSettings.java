package org.jshmem.collectives.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jshmem.collectives.algorithms.AlgorithmTuning;
import org.jshmem.mca.Setting;
import org.jshmem.mca.Settings;

/** The settings that force one collective's algorithm. Each collective has those that it has in Open MPI. */
final class ForcedAlgorithmSettings {
    static final int MAX_FANOUT = 1 << 16;

    private final CollectiveKind collective;
    private final String prefix;

    ForcedAlgorithmSettings(CollectiveKind collective) {
        this.collective = collective;
        this.prefix = "coll_tuned_" + collective.label() + "_algorithm";
    }

    List<Setting<?>> settings() {
        List<Setting<?>> all = new ArrayList<>();
        all.add(algorithm());
        if (collective != CollectiveKind.BARRIER && collective != CollectiveKind.SCAN) {
            all.addAll(List.of(segmentSize(), treeFanout(), chainFanout()));
        }
        if (collective == CollectiveKind.ALLTOALL
                || collective == CollectiveKind.REDUCE
                || collective == CollectiveKind.SCATTER) {
            all.add(maxRequests());
        }
        if (collective == CollectiveKind.BCAST) {
            all.add(radix());
        }
        return all;
    }

    /** The rule for all sizes that the settings make, if they force an algorithm. */
    Optional<AlgorithmRule> rule(Settings settings) {
        String name = settings.get(algorithm());
        if (name.equals(CollectiveKind.IGNORE)) {
            return Optional.empty();
        }
        Setting<Integer> fanout =
                switch (collective.nearest(name)) {
                    case "chain" -> chainFanout();
                    case "knomial" -> radix();
                    default -> treeFanout();
                };
        AlgorithmTuning tuning =
                new AlgorithmTuning(settings.get(fanout), settings.get(segmentSize()), settings.get(maxRequests()));
        return Optional.of(new AlgorithmRule(0, Long.MAX_VALUE, name, tuning, prefix));
    }

    private Setting<String> algorithm() {
        String help = "The algorithm for every " + collective.label() + ", with coll_tuned_use_dynamic_rules: "
                + collective.choices() + ".";
        return Setting.of(prefix, CollectiveKind.IGNORE, collective::parse, help)
                .sameOnAllPes();
    }

    private Setting<Long> segmentSize() {
        String help = "Bytes per segment, if the forced algorithm works in segments. 0 means as large as possible.";
        return Setting.size(prefix + "_segmentsize", "0", 0, 1L << 40, help).sameOnAllPes();
    }

    private Setting<Integer> treeFanout() {
        return fanout("_tree_fanout", "The radix of the tree of hosts, if the forced algorithm has one.");
    }

    private Setting<Integer> chainFanout() {
        return fanout("_chain_fanout", "The number of chains, if the forced algorithm has chains.");
    }

    private Setting<Integer> radix() {
        return fanout("_knomial_radix", "The radix of the forced knomial algorithm.");
    }

    private Setting<Integer> fanout(String suffix, String help) {
        return Setting.integer(prefix + suffix, AlgorithmTuning.DEFAULT_FANOUT, 0, MAX_FANOUT, help)
                .sameOnAllPes();
    }

    private Setting<Integer> maxRequests() {
        String help = "The most messages that a PE has under way in the forced algorithm. 0 means no limit.";
        return Setting.integer(prefix + "_max_requests", 0, 0, Integer.MAX_VALUE, help)
                .sameOnAllPes();
    }
}
