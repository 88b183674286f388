package org.jshmem.collectives.rules;

import java.util.function.Supplier;
import org.jshmem.collectives.algorithms.Tuning;
import org.jspecify.annotations.Nullable;

/**
 * Forces an algorithm on one team only, where the settings force it on a whole job. The sweep needs that to time
 * algorithms in turn within milliseconds, before the machine's speed has drifted.
 */
public final class Trial {
    private static final ScopedValue<Trial> CURRENT = ScopedValue.newInstance();

    private final Collective collective;
    private final Rule rule;

    public Trial(Collective collective, String algorithm) {
        this.collective = collective;
        this.rule = new Rule(0, Long.MAX_VALUE, algorithm, Tuning.NONE, "a trial");
    }

    /** Applies to the teams that {@code split} makes on this thread. All their members must make the same trial. */
    public <T> T on(Supplier<T> split) {
        return ScopedValue.where(CURRENT, this).call(split::get);
    }

    /** The trial of the team that this thread is making, if it has one. */
    static @Nullable Trial current() {
        return CURRENT.isBound() ? CURRENT.get() : null;
    }

    @Nullable
    Rule rule(Collective asked) {
        return asked == collective ? rule : null;
    }
}
