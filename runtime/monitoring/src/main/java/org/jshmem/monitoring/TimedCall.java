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
    private WaitKind kind = WaitKind.COLLECTIVE;

    /** Null unless this is a collective, which the next three describe. */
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

    TimedCall() {}

    boolean isOpen() {
        return open;
    }

    /** The arguments are {@link CallObserver#collective}'s. */
    TimedCall of(MonitoredTeam team, CollectiveCall call, long bytes, int root) {
        this.team = team;
        this.call = call;
        this.bytes = bytes;
        this.root = root;
        return this;
    }

    TimedCall of(WaitKind kind) {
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
            } else {
                counters.collective(team, call, bytes, root, nanos);
            }
            log(nanos);
            if (recorder != null && recorder.jobHasEnded()) {
                recorder.cutShort(
                        team == null ? CallNames.name(kind) : CallNames.name(call),
                        team == null ? "" : team.label,
                        nanos);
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
        if (team == null) {
            trace.append(EventCategory.WAIT, CallNames.name(kind), "", -1, 0, start, duration);
        } else {
            trace.append(
                    EventCategory.COLLECTIVE,
                    CallNames.name(call),
                    team.label,
                    team.worldRoot(root),
                    bytes,
                    start,
                    duration);
        }
    }
}
