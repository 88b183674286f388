package org.jshmem;

import org.jshmem.collectives.Call;
import org.jshmem.collectives.Collectives;
import org.jshmem.collectives.Group;
import org.jshmem.monitoring.Recorder;
import org.jshmem.monitoring.Roster;
import org.jshmem.monitoring.Span;
import org.jshmem.monitoring.Watch;
import org.jshmem.monitoring.profile.TeamName;
import org.jshmem.monitoring.profile.Wait;
import org.jshmem.spml.Spml;
import org.jspecify.annotations.Nullable;

/**
 * Where the API reports its collectives and waits, as {@code try (Span _ = observer...)}. The span is null unless
 * monitoring or Flight Recorder is on.
 */
final class Observer {
    private final Watch watch;
    private final Collectives collectives;
    private final boolean quietsWait;

    Observer(Spml spml, Collectives collectives) {
        this.watch = new Watch(spml);
        this.collectives = collectives;
        this.quietsWait = collectives.shared().size() < collectives.world().size();
    }

    /** Null when monitoring is off. */
    @Nullable
    Recorder recorder() {
        return watch.recorder();
    }

    boolean isActive() {
        return watch.isActive();
    }

    @SuppressWarnings("ReferenceEquality")
    Roster rosterOf(Group group) {
        String kind = group == collectives.world()
                ? TeamName.WORLD
                : group == collectives.shared() ? TeamName.SHARED : TeamName.SPLIT;
        return new Roster(kind, group.worldPes(), group.rank());
    }

    /** For callers that have found this {@linkplain #isActive active}. The arguments are {@link Watch#collective}'s. */
    Span collective(Roster team, Call call, long bytes, int root) {
        return watch.collective(team, call, bytes, root);
    }

    /** A collective of all PEs that moves none of the program's data. */
    @Nullable
    Span onWorld(Call call) {
        return isActive() ? collective(rosterOf(collectives.world()), call, 0, -1) : null;
    }

    @Nullable
    Span waiting(Wait kind) {
        return isActive() ? watch.waiting(kind) : null;
    }

    /** Where all heaps are mapped a quiet is one fence, which costs less than a look at the clock. */
    @Nullable
    Span quiet() {
        return quietsWait ? waiting(Wait.QUIET) : null;
    }
}
