package org.jshmem.collectives.rules;

import java.util.Objects;
import org.jshmem.collectives.algorithms.Algorithm;
import org.jshmem.collectives.algorithms.Tuning;
import org.jspecify.annotations.Nullable;

/** A rule as it applies to one group. Its algorithm is looked up when it is first chosen. */
public final class Choice {
    final Rule rule;

    /** The name of the algorithm that runs, or {@link Collective#IGNORE}. */
    final String name;

    /** Whether it leaves the choice to the fixed rules. */
    final boolean defers;

    private @Nullable Algorithm algorithm;

    Choice(Rule rule, String name) {
        this.rule = rule;
        this.name = name;
        this.defers = name.equals(Collective.IGNORE);
    }

    public Algorithm algorithm() {
        return Objects.requireNonNull(algorithm);
    }

    public Tuning tuning() {
        return rule.tuning();
    }

    boolean covers(long bytes) {
        return rule.minBytes() <= bytes && bytes <= rule.maxBytes();
    }

    /** Looks up the algorithm, and says whether this is its first use. */
    boolean prepare(Collective collective) {
        if (algorithm != null) {
            return false;
        }
        algorithm = collective.algorithm(name);
        return true;
    }
}
