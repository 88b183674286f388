package org.jshmem.monitoring;

import org.jshmem.collectives.Call;
import org.jshmem.collectives.CallScope;
import org.jshmem.monitoring.profile.Wait;
import org.jshmem.monitoring.trace.Category;
import org.jshmem.monitoring.trace.Event;
import org.jshmem.monitoring.trace.TraceWriter;
import org.jspecify.annotations.Nullable;

/**
 * A collective or a wait in progress. The thread that began it closes it once, however it ends, and then uses the same
 * object for its next, so that monitoring makes no garbage.
 */
public final class Span implements CallScope {
    private Wait kind = Wait.COLLECTIVE;

    /** Null unless this is a collective, which the next three describe. */
    private @Nullable Roster team;

    private Call call = Call.BARRIER;
    private long bytes;
    private int root;

    private @Nullable Tally tally;
    private @Nullable TraceWriter trace;
    private @Nullable Runnable flightEnd;
    private long start;
    private boolean open;

    Span() {}

    boolean isOpen() {
        return open;
    }

    /** The arguments are {@link Watch#collective}'s. */
    Span of(Roster team, Call call, long bytes, int root) {
        this.team = team;
        this.call = call;
        this.bytes = bytes;
        this.root = root;
        return this;
    }

    Span of(Wait kind) {
        this.team = null;
        this.kind = kind;
        return this;
    }

    Span begin(@Nullable Recorder recorder, @Nullable Runnable flightEnd) {
        this.flightEnd = flightEnd;
        tally = recorder == null ? null : recorder.counting();
        if (recorder != null && tally != null) {
            trace = recorder.trace();
            start = System.nanoTime();
            log(Event.BEGUN);
        }
        open = true;
        return this;
    }

    @Override
    public void close() {
        if (tally != null) {
            long nanos = Math.max(0, System.nanoTime() - start);
            if (team == null) {
                tally.waited(kind, nanos);
            } else {
                tally.collective(team, call, bytes, root, nanos);
            }
            log(nanos);
        }
        if (flightEnd != null) {
            flightEnd.run();
        }
        // The thread may outlive the job, and must not keep its counters or its trace's mapping.
        tally = null;
        trace = null;
        open = false;
    }

    private void log(long duration) {
        if (trace == null) {
            return;
        }
        if (team == null) {
            trace.append(Category.WAIT, Routines.name(kind), "", -1, 0, start, duration);
        } else {
            trace.append(
                    Category.COLLECTIVE, Routines.name(call), team.label, team.worldRoot(root), bytes, start, duration);
        }
    }
}
