package org.jshmem.bootstrap.hub;

import java.time.Duration;
import java.util.function.Consumer;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.net.Deadline;
import org.jspecify.annotations.Nullable;

/**
 * Picks a job's first cause of ending. A death is often first seen indirectly, as a closed socket or another PE's
 * complaint: such a suspicion waits a moment for better evidence about the same PE, and shuts out its echoes meanwhile.
 */
final class FirstCause {
    private final Consumer<JobEnding> announce;
    private @Nullable JobEnding ending;
    private @Nullable JobEnding suspicion;
    private Deadline patience = Deadline.NEVER;

    FirstCause(Consumer<JobEnding> announce) {
        this.announce = announce;
    }

    @Nullable
    JobEnding ending() {
        return ending;
    }

    /** Takes evidence that nothing could improve on. */
    void conclude(JobEnding cause) {
        if (ending == null && (suspicion == null || suspicion.rank() == cause.rank() || cause.rank() < 0)) {
            decide(cause);
        }
    }

    /** Takes evidence that stands unless better arrives in time. */
    void suspect(JobEnding cause, Duration wait) {
        if (ending == null && suspicion == null) {
            suspicion = cause;
            patience = Deadline.after(wait);
        }
    }

    /** Like {@link #suspect}, but replaces an earlier suspicion of the same PE. */
    void replaceSuspicion(JobEnding cause, Duration wait) {
        if (suspicion != null && suspicion.rank() == cause.rank()) {
            suspicion = null;
        }
        suspect(cause, wait);
    }

    Deadline deadline() {
        return patience;
    }

    void tick() {
        if (patience.hasPassed()) {
            stopWaiting();
        }
    }

    void stopWaiting() {
        if (suspicion != null) {
            decide(suspicion);
        }
    }

    private void decide(JobEnding cause) {
        ending = cause;
        suspicion = null;
        patience = Deadline.NEVER;
        announce.accept(cause);
    }
}
