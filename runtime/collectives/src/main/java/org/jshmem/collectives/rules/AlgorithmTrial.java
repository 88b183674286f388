package org.jshmem.collectives.rules;

import java.util.function.Supplier;
import org.jshmem.collectives.algorithms.AlgorithmTuning;
import org.jspecify.annotations.Nullable;

/**
 * Forces an algorithm on one team only, where the settings force it on a whole job. The sweep needs that to time
 * algorithms in turn within milliseconds, before the machine's speed has drifted.
 */
public final class AlgorithmTrial {
    private static final ScopedValue<AlgorithmTrial> CURRENT = ScopedValue.newInstance();

    private final CollectiveKind collective;
    private final AlgorithmRule rule;

    public AlgorithmTrial(CollectiveKind collective, String algorithm) {
        this.collective = collective;
        this.rule = new AlgorithmRule(0, Long.MAX_VALUE, algorithm, AlgorithmTuning.NONE, "a trial");
    }

    /** Applies to the teams that {@code split} makes on this thread. All their members must make the same trial. */
    public <T> T on(Supplier<T> split) {
        return ScopedValue.where(CURRENT, this).call(split::get);
    }

    /** The trial of the team that this thread is making, if it has one. */
    static @Nullable AlgorithmTrial current() {
        return CURRENT.isBound() ? CURRENT.get() : null;
    }

    @Nullable
    AlgorithmRule rule(CollectiveKind asked) {
        return asked == collective ? rule : null;
    }
}
