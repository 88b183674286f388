package org.jshmem.monitoring;

import org.jshmem.collectives.CallScope;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.monitoring.profile.WaitKind;
import org.jshmem.monitoring.trace.EventCategory;
import org.jshmem.monitoring.trace.TraceEvent;
import org.jshmem.monitoring.trace.TraceWriter;
import org.jspecify.annotations.Nullable;

/**
 * A collective or a wait in progress. The thread that began it closes it once, however it ends, and then uses the same
 * object for its next, so that monitoring makes no garbage.
 */
public final class TimedCall implements CallScope {
    private enum TimedSpan {
        WAIT,
        COLLECTIVE,
        /** A call of several steps and of the PE's own work. It is timed, but is no wait. */
        NAMED_CALL,
        /** A step of such a call. It counts as a wait and as traffic, but not as a call. */
        STEP
    }

    private TimedSpan span = TimedSpan.WAIT;
    private String name = "";
    private WaitKind kind = WaitKind.COLLECTIVE;

    /** Null in a wait. Otherwise the next three describe the collective. */
    private @Nullable MonitoredTeam team;

    private CollectiveCall call = CollectiveCall.BARRIER;
    private long bytes;
    private int root;

    /** Null if the job had ended before this call began. */
    private @Nullable TrafficRecorder recorder;

    private @Nullable PhaseCounters counters;
    private @Nullable TraceWriter trace;
    private @Nullable Runnable endJfrEvent;
    private long start;
    private boolean open;

    /** What the thread uses for a call within this one. */
    private @Nullable TimedCall inner;

    TimedCall() {}

    TimedCall firstIdle() {
        if (!open) {
            return this;
        }
        if (inner == null) {
            inner = new TimedCall();
        }
        return inner.firstIdle();
    }

    /** The arguments are {@link CallObserver#collective}'s. */
    TimedCall of(MonitoredTeam team, CollectiveCall call, long bytes, int root) {
        this.span = TimedSpan.COLLECTIVE;
        this.name = CallNames.name(call);
        this.team = team;
        this.call = call;
        this.bytes = bytes;
        this.root = root;
        return this;
    }

    TimedCall named(MonitoredTeam team, String name) {
        of(team, CollectiveCall.NAMED, 0, -1).span = TimedSpan.NAMED_CALL;
        this.name = name;
        return this;
    }

    TimedCall step(MonitoredTeam team, CollectiveCall call, long bytes, int root) {
        of(team, call, bytes, root).span = TimedSpan.STEP;
        this.name = CallNames.name(WaitKind.COLLECTIVE);
        return this;
    }

    TimedCall of(WaitKind kind) {
        this.span = TimedSpan.WAIT;
        this.name = CallNames.name(kind);
        this.team = null;
        this.kind = kind;
        return this;
    }

    TimedCall begin(@Nullable TrafficRecorder recorder, @Nullable Runnable endJfrEvent) {
        this.endJfrEvent = endJfrEvent;
        counters = recorder == null ? null : recorder.counting();
        if (recorder != null && counters != null) {
            this.recorder = recorder.jobHasEnded() ? null : recorder;
            trace = recorder.trace();
            start = System.nanoTime();
            log(TraceEvent.BEGUN);
        }
        open = true;
        return this;
    }

    @Override
    public void close() {
        if (counters != null) {
            long nanos = Math.max(0, System.nanoTime() - start);
            if (team == null) {
                counters.waited(kind, nanos);
            } else if (span == TimedSpan.NAMED_CALL) {
                counters.namedCall(team, name, nanos);
            } else if (span == TimedSpan.STEP) {
                counters.step(team, call, bytes, root, nanos);
            } else {
                counters.collective(team, call, bytes, root, nanos);
            }
            log(nanos);
            if (recorder != null && recorder.jobHasEnded()) {
                recorder.noteUnfinishedCall(name, team == null ? "" : team.label, nanos);
            }
        }
        if (endJfrEvent != null) {
            endJfrEvent.run();
        }
        // The thread may outlive the job, and must not keep its counters or its trace's mapping.
        recorder = null;
        counters = null;
        trace = null;
        open = false;
    }

    private void log(long duration) {
        if (trace == null) {
            return;
        }
        if (team == null || span == TimedSpan.STEP) {
            trace.append(EventCategory.WAIT, name, "", -1, 0, start, duration);
        } else {
            trace.append(EventCategory.COLLECTIVE, name, team.label, team.worldRoot(root), bytes, start, duration);
        }
    }
}
