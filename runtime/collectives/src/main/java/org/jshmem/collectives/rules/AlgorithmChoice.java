package org.jshmem.collectives.rules;

import java.util.Objects;
import org.jshmem.collectives.algorithms.Algorithm;
import org.jshmem.collectives.algorithms.AlgorithmTuning;
import org.jspecify.annotations.Nullable;

/** A rule as it applies to one group. Its algorithm is looked up when it is first chosen. */
public final class AlgorithmChoice {
    final AlgorithmRule rule;

    /** The name of the algorithm that runs, or {@link CollectiveKind#IGNORE}. */
    final String name;

    /** Whether it leaves the choice to the fixed rules. */
    final boolean defers;

    private @Nullable Algorithm algorithm;

    AlgorithmChoice(AlgorithmRule rule, String name) {
        this.rule = rule;
        this.name = name;
        this.defers = name.equals(CollectiveKind.IGNORE);
    }

    public Algorithm algorithm() {
        return Objects.requireNonNull(algorithm);
    }

    public AlgorithmTuning tuning() {
        return rule.tuning();
    }

    boolean covers(long bytes) {
        return rule.minBytes() <= bytes && bytes <= rule.maxBytes();
    }

    /** Looks up the algorithm, and says whether this is its first use. */
    boolean prepare(CollectiveKind collective) {
        if (algorithm != null) {
            return false;
        }
        algorithm = collective.algorithm(name);
        return true;
    }
}
