package org.jshmem.internal;

import java.util.Objects;
import java.util.function.Function;
import org.jshmem.Team;
import org.jshmem.collectives.CollectiveGroup;
import org.jshmem.runtime.PeRuntime;
import org.jspecify.annotations.Nullable;

/** What stands behind a {@link Team}, for the classes of this package. */
public final class TeamInternals {
    private static @Nullable Function<Team, TeamInternals> lookup;

    final PeRuntime runtime;
    final CollectiveGroup group;
    private long gridsMade;
    private long vectorsMade;
    private long matricesMade;
    private @Nullable ExactSumBatch sums;

    @SuppressWarnings("exports") // Only Team calls it.
    public TeamInternals(PeRuntime runtime, CollectiveGroup group) {
        this.runtime = runtime;
        this.group = group;
    }

    /** Called once by the initialiser of {@link Team}, which has thus run before anyone holds a team. */
    public static void findWith(Function<Team, TeamInternals> lookup) {
        TeamInternals.lookup = lookup;
    }

    /** Numbers a team's grids from 1. Call it in the collective call that makes one, once that can no longer fail. */
    public static long nextGridNumber(Team team) {
        return ++of(team).gridsMade;
    }

    /** The same for vectors. */
    public static long nextVectorNumber(Team team) {
        return ++of(team).vectorsMade;
    }

    /** The same for matrices. */
    public static long nextMatrixNumber(Team team) {
        return ++of(team).matricesMade;
    }

    /** The team's one batch. Use it within an open {@link CompoundCall}, which keeps other threads away from it. */
    public static ExactSumBatch sums(Team team) {
        TeamInternals internals = of(team);
        if (internals.sums == null) {
            internals.sums = new ExactSumBatch(internals.group);
        }
        return internals.sums;
    }

    static TeamInternals of(Team team) {
        return Objects.requireNonNull(lookup).apply(Objects.requireNonNull(team, "team"));
    }
}
