package org.jshmem.monitoring;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jshmem.collectives.CallScope;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.monitoring.profile.EarlyEnd;
import org.jshmem.monitoring.profile.WaitKind;
import org.jshmem.monitoring.profile.WorkKind;
import org.jshmem.monitoring.trace.EventCategory;
import org.jshmem.monitoring.trace.TraceEvent;
import org.jshmem.monitoring.trace.TraceWriter;
import org.jspecify.annotations.Nullable;

/**
 * A collective, a wait, a loop or a handler in progress. The thread that began it closes it once, however it ends, and
 * then uses the same object for its next, so that monitoring makes no garbage.
 *
 * <p>A thread's calls nest, and each moment counts for only the innermost. So a handler that runs within a drain is work,
 * and a wait for halos within a loop is not.
 */
public final class TimedCall implements CallScope {
    private enum TimedSpan {
        WAIT,
        COLLECTIVE,
        /** A call of several steps and of the PE's own work. It is timed, but is no wait. */
        NAMED_CALL,
        /** A step of such a call. It counts as a wait and as traffic, but not as a call. */
        STEP,
        /** A part of a collective or step in which it waits. If it has such parts, the rest of it is work. */
        INNER_STEP,
        HALO_WAIT,
        WORK
    }

    private static final VarHandle OPEN;
    private static final Supplier<String> NO_OUTCOME = String::new;

    static {
        try {
            OPEN = MethodHandles.lookup().findVarHandle(TimedCall.class, "open", boolean.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.toString(), e);
        }
    }

    /** Closes this, for a caller that cannot name its class. */
    final Runnable closer = this::close;

    private final @Nullable TimedCall outer;

    /** What the thread uses for a call within this one. */
    private volatile @Nullable TimedCall inner;

    private TimedSpan span = TimedSpan.WAIT;
    private String name = "";
    private WaitKind kind = WaitKind.COLLECTIVE;

    /** Null in a wait or in work. Otherwise the next three describe the collective. */
    private @Nullable MonitoredTeam team;

    private CollectiveCall call = CollectiveCall.BARRIER;
    private long bytes;
    private int root;

    private WorkKind work = WorkKind.LOOP;
    private Supplier<String> outcome = NO_OUTCOME;
    private long items;

    /** Null if the job had ended before this call began, or if one within it has noted that end. */
    private @Nullable TrafficRecorder recorder;

    private @Nullable PhaseCounters counters;
    private @Nullable TraceWriter trace;
    private @Nullable Runnable endJfrEvent;
    private long start;

    // What the calls within this one have counted so far: in all, as its waits, and as its waits for halos.
    private long innerNanos;
    private long waitNanos;
    private long haloNanos;
    private boolean hasInnerSteps;

    /** It is set with a release, so that the thread that writes the profile of a stuck PE sees the other fields. */
    private boolean open;

    TimedCall(@Nullable TimedCall outer) {
        this.outer = outer;
    }

    TimedCall firstIdle() {
        if (!open) {
            return this;
        }
        TimedCall next = inner;
        if (next == null) {
            next = new TimedCall(this);
            inner = next;
        }
        return next.firstIdle();
    }

    /** Any thread may ask. */
    @Nullable
    TimedCall innermostOpen() {
        TimedCall found = null;
        for (TimedCall next = this; next != null && (boolean) OPEN.getAcquire(next); next = next.inner) {
            found = next;
        }
        return found;
    }

    /** The arguments are {@link CallObserver#collective}'s. */
    TimedCall of(MonitoredTeam team, CollectiveCall call, long bytes, int root) {
        describe(TimedSpan.COLLECTIVE, CallNames.name(call), team);
        this.call = call;
        this.bytes = bytes;
        this.root = root;
        return this;
    }

    TimedCall named(MonitoredTeam team, String name) {
        return of(team, CollectiveCall.NAMED, 0, -1).describe(TimedSpan.NAMED_CALL, name, team);
    }

    TimedCall step(MonitoredTeam team, CollectiveCall call, long bytes, int root) {
        return of(team, call, bytes, root).describe(TimedSpan.STEP, CallNames.name(WaitKind.COLLECTIVE), team);
    }

    /** Null unless it is directly within a collective or step that has someone to wait for. */
    @Nullable
    TimedCall innerStep() {
        if (outer == null || (outer.span != TimedSpan.COLLECTIVE && outer.span != TimedSpan.STEP) || outer.isAlone()) {
            return null;
        }
        outer.hasInnerSteps = true;
        return describe(TimedSpan.INNER_STEP, "", null);
    }

    TimedCall haloWait() {
        return describe(TimedSpan.HALO_WAIT, EarlyEnd.HALOS, null);
    }

    TimedCall of(WaitKind kind) {
        this.kind = kind;
        return describe(TimedSpan.WAIT, CallNames.name(kind), null);
    }

    TimedCall loop(String name, long points, Supplier<String> outcome) {
        this.work = WorkKind.LOOP;
        this.items = points;
        this.outcome = outcome;
        return describe(TimedSpan.WORK, name, null);
    }

    TimedCall handler(String name) {
        loop(name, 0, NO_OUTCOME).work = WorkKind.HANDLER;
        return this;
    }

    /** Counts the messages that this run of a handler has taken from a PE of the world. */
    public void handled(int sender, int messages, long messageBytes) {
        items = messages;
        if (counters != null) {
            counters.handled(sender, messages, messageBytes);
        }
    }

    TimedCall begin(@Nullable TrafficRecorder recorder, @Nullable Runnable endJfrEvent) {
        this.endJfrEvent = endJfrEvent;
        innerNanos = 0;
        waitNanos = 0;
        haloNanos = 0;
        hasInnerSteps = false;
        counters = recorder == null ? null : recorder.counting();
        if (recorder != null && counters != null) {
            this.recorder = recorder.jobHasEnded() ? null : recorder;
            trace = span == TimedSpan.INNER_STEP ? null : recorder.trace();
            start = System.nanoTime();
            log(TraceEvent.BEGUN);
        }
        OPEN.setRelease(this, true);
        return this;
    }

    @Override
    public void close() {
        if (counters != null) {
            long nanos = Math.max(0, System.nanoTime() - start);
            long leftToOuter = count(counters, nanos, Math.max(0, nanos - innerNanos));
            if (outer != null) {
                outer.innerNanos += nanos - leftToOuter;
            }
            log(nanos);
            if (recorder != null && recorder.jobHasEnded()) {
                recorder.noteUnfinished(this);
                for (TimedCall around = outer; around != null; around = around.outer) {
                    around.recorder = null;
                }
            }
        }
        if (endJfrEvent != null) {
            endJfrEvent.run();
        }
        // The thread may outlive the job, and must not keep its counters, its loops or its trace's mapping.
        recorder = null;
        counters = null;
        trace = null;
        outcome = NO_OUTCOME;
        OPEN.setRelease(this, false);
    }

    /** Says that the job's end has found the PE here. */
    EarlyEnd earlyEnd(String reason, boolean causedHere) {
        List<String> names = new ArrayList<>();
        String teamLabel = "";
        for (TimedCall each = this; each != null; each = each.outer) {
            MonitoredTeam its = each.team;
            teamLabel = teamLabel.isEmpty() && its != null ? its.label : teamLabel;
            if (each.span != TimedSpan.STEP && each.span != TimedSpan.INNER_STEP) {
                names.add(each.name);
            }
        }
        String routine = names.isEmpty() ? name : names.removeFirst();
        boolean working = span == TimedSpan.WORK || span == TimedSpan.NAMED_CALL || hasInnerSteps;
        return new EarlyEnd(
                reason, causedHere, routine, teamLabel, Math.max(0, System.nanoTime() - start), working, names);
    }

    private TimedCall describe(TimedSpan span, String name, @Nullable MonitoredTeam team) {
        this.span = span;
        this.name = name;
        this.team = team;
        return this;
    }

    /** Takes the time in all and outside inner calls, and returns what is to count as the work of the call around. */
    private long count(PhaseCounters counters, long nanos, long own) {
        if (team != null) {
            return span == TimedSpan.NAMED_CALL
                    ? countNamedCall(counters, team, nanos, own)
                    : countCollective(counters, team, nanos, own);
        }
        if (span == TimedSpan.WORK) {
            counters.work.add(work, name, outcome, items, own);
        } else if (span == TimedSpan.WAIT) {
            counters.waited(kind, own);
        } else if (span == TimedSpan.HALO_WAIT) {
            counters.waited(WaitKind.COLLECTIVE, own);
            addWaitToNamedCall(own, own);
        } else if (outer != null) {
            outer.waitNanos += own;
        }
        return 0;
    }

    /** A loop computes its interior within the call that exchanges its halos. */
    private long countNamedCall(PhaseCounters counters, MonitoredTeam team, long nanos, long own) {
        long ofLoop = outer != null && outer.span == TimedSpan.WORK ? own : 0;
        counters.call(team, name, nanos, waitNanos, haloNanos, own - ofLoop);
        return ofLoop;
    }

    private long countCollective(PhaseCounters counters, MonitoredTeam team, long nanos, long own) {
        boolean works = hasInnerSteps || isAlone();
        long waited = works ? waitNanos : own;
        long worked = works ? own : 0;
        if (span == TimedSpan.STEP) {
            counters.step(team, call, bytes, root, waited);
            addWaitToNamedCall(waited, 0);
            return worked;
        }
        counters.collective(team, call, bytes, root, nanos, waited, worked);
        return 0;
    }

    private boolean isAlone() {
        return team != null && team.worldPes.length == 1;
    }

    private void addWaitToNamedCall(long nanos, long forHalos) {
        for (TimedCall around = outer; around != null; around = around.outer) {
            if (around.span == TimedSpan.NAMED_CALL) {
                around.waitNanos += nanos;
                around.haloNanos += forHalos;
                return;
            }
        }
    }

    private void log(long duration) {
        if (trace == null) {
            return;
        }
        if (team == null || span == TimedSpan.STEP) {
            EventCategory category = span == TimedSpan.WORK ? EventCategory.WORK : EventCategory.WAIT;
            trace.append(category, name, "", -1, 0, start, duration);
        } else {
            trace.append(EventCategory.COLLECTIVE, name, team.label, team.worldRoot(root), bytes, start, duration);
        }
    }
}
