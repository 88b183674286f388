package org.jshmem.internal;

import org.jshmem.Team;
import org.jshmem.spml.RestrictedThreads;
import org.jspecify.annotations.Nullable;

/**
 * Marks a thread while it runs the body of a point loop. Every collective call of its PE, on any team, then throws
 * IllegalStateException on that thread, and so does {@link #check}. All guards of one PE share that mark.
 */
public final class BodyGuard {
    private static final String BODY = "the body of a point loop";

    private final RestrictedThreads threads;

    public BodyGuard(Team team) {
        this.threads = TeamInternals.of(team).runtime.waiter.restrictedThreads();
    }

    /** Returns what {@link #leave} needs. Neither allocates. */
    public @Nullable String enter() {
        return threads.enter(BODY);
    }

    public void leave(@Nullable String entered) {
        threads.leave(entered);
    }

    /** A quick test, after which {@link #check} is needed only if it is false. */
    public boolean isIdle() {
        return threads.current() == null;
    }

    /** Throws in a body. The call completes "may not call". */
    public void check(String call) {
        if (BODY.equals(threads.current())) {
            throw new IllegalStateException(
                    BODY + " may not call " + call + ": it reaches grids only through at(p) and set(p, value)");
        }
    }
}
