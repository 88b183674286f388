package org.jshmem.monitoring;

import org.jshmem.collectives.Call;
import org.jshmem.monitoring.profile.Wait;
import org.jshmem.monitoring.trace.Category;
import org.jshmem.monitoring.trace.Event;
import org.jshmem.monitoring.trace.TraceWriter;
import org.jspecify.annotations.Nullable;

/** A collective or a wait in progress. The thread that began it closes it, however it ends. */
public final class Span implements AutoCloseable {
    /** What the thread is doing. */
    sealed interface Subject {}

    /**
     * A collective call.
     *
     * @param bytes what goes to or comes from each other member
     * @param root a rank in the team, or -1
     */
    record Collective(Roster team, Call call, long bytes, int root) implements Subject {
        int worldRoot() {
            return root < 0 ? -1 : team.worldPes[root];
        }
    }

    /** Any other wait. */
    record Waiting(Wait kind) implements Subject {}

    private final Subject subject;
    private final @Nullable Tally tally;
    private final @Nullable TraceWriter trace;
    private final @Nullable Runnable flightEnd;
    private final long start;

    Span(Subject subject, @Nullable Tally tally, @Nullable TraceWriter trace, @Nullable Runnable flightEnd) {
        this.subject = subject;
        this.tally = tally;
        this.trace = trace;
        this.flightEnd = flightEnd;
        this.start = tally == null ? 0 : System.nanoTime();
        log(Event.BEGUN);
    }

    @Override
    public void close() {
        if (tally != null) {
            long nanos = Math.max(0, System.nanoTime() - start);
            switch (subject) {
                case Collective c -> tally.collective(c.team, c.call, c.bytes, c.root, nanos);
                case Waiting w -> tally.waited(w.kind, nanos);
            }
            log(nanos);
        }
        if (flightEnd != null) {
            flightEnd.run();
        }
    }

    private void log(long duration) {
        if (trace == null) {
            return;
        }
        switch (subject) {
            case Collective c ->
                trace.append(
                        Category.COLLECTIVE,
                        Routines.name(c.call),
                        c.team.label,
                        c.worldRoot(),
                        c.bytes,
                        start,
                        duration);
            case Waiting w -> trace.append(Category.WAIT, Routines.name(w.kind), "", -1, 0, start, duration);
        }
    }
}
