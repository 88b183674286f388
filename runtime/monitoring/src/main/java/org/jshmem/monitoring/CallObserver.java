package org.jshmem.monitoring;

import java.util.function.Supplier;
import jdk.jfr.FlightRecorder;
import org.jshmem.collectives.CallListener;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.collectives.NeighbourCall;
import org.jshmem.monitoring.MonitoringSettings.JfrMode;
import org.jshmem.monitoring.profile.OperationKind;
import org.jshmem.monitoring.profile.TaskTotal;
import org.jshmem.monitoring.profile.WaitKind;
import org.jshmem.monitoring.profile.WorkTotal;
import org.jshmem.spml.Interposer;
import org.jshmem.spml.Spml;
import org.jspecify.annotations.Nullable;

/** Tells the recorder and Flight Recorder of one PE's calls, waits and work. It exists even when neither listens. */
public final class CallObserver {
    /** A runtime that jlink has cut down may lack the module. */
    private static final boolean HAS_JFR =
            ModuleLayer.boot().findModule("jdk.jfr").isPresent();

    private final int rank;
    private final @Nullable TrafficRecorder recorder;
    private final JfrMode jfr;

    @SuppressWarnings("ThreadLocalUsage") // Several PEs may share a JVM, and nothing of theirs is static.
    private final ThreadLocal<@Nullable TimedCall> reusable = new ThreadLocal<>();

    public CallObserver(Spml spml) {
        TrafficRecorder found = null;
        for (Interposer.OpenInterposer interposer : spml.interposers()) {
            if (interposer instanceof TrafficRecorder ours) {
                found = ours;
            }
        }
        this.rank = spml.environment().rank();
        this.recorder = found;
        this.jfr = spml.environment().settings().get(MonitoringSettings.JFR);
        if (found != null) {
            found.programStarts(reusableTimedCall());
        }
    }

    /** Null when monitoring is off. */
    public @Nullable TrafficRecorder recorder() {
        return recorder;
    }

    /** Whether a TimedCall that began now might be of use. */
    private boolean isActive() {
        return recorder != null || mayUseJfr();
    }

    /** What a group tells of its calls. */
    public CallListener listenerFor(MonitoredTeam team) {
        return new CallListener() {
            @Override
            public @Nullable TimedCall begin(CollectiveCall call, long bytes, int root) {
                return isActive() ? collective(team, call, bytes, root) : null;
            }

            @Override
            public @Nullable TimedCall beginNamed(String name) {
                return isActive()
                        ? reusableTimedCall()
                                .named(team, name)
                                .begin(recorder, mayUseJfr() ? FlightEvents.collective(rank, team, name, 0, -1) : null)
                        : null;
            }

            @Override
            public @Nullable TimedCall beginStep(CollectiveCall call, long bytes, int root) {
                return isActive()
                        ? reusableTimedCall().step(team, call, bytes, root).begin(recorder, null)
                        : null;
            }

            @Override
            public @Nullable TimedCall beginInnerStep() {
                TimedCall step = recorder == null ? null : reusableTimedCall().innerStep();
                return step == null ? null : step.begin(recorder, null);
            }

            @Override
            public @Nullable TimedCall beginHaloWait() {
                return recorder == null ? null : reusableTimedCall().haloWait().begin(recorder, null);
            }

            @Override
            public void sentHalos(NeighbourCall call) {
                PhaseCounters counters = recorder == null ? null : recorder.counting();
                if (counters != null) {
                    for (int pe = call.nextNeighbour(0); pe >= 0; pe = call.nextNeighbour(pe + 1)) {
                        counters.count(OperationKind.HALO.ordinal(), team.worldPes[pe], call.bytesTo(pe));
                    }
                }
            }
        };
    }

    /** Begins a collective. The last three arguments are {@link CallListener#begin}'s. */
    TimedCall collective(MonitoredTeam team, CollectiveCall call, long bytes, int root) {
        Runnable endJfrEvent =
                mayUseJfr() ? FlightEvents.collective(rank, team, CallNames.name(call), bytes, root) : null;
        return reusableTimedCall().of(team, call, bytes, root).begin(recorder, endJfrEvent);
    }

    /** Begins a wait. The result is null unless monitoring or Flight Recorder is on. */
    public @Nullable TimedCall waiting(WaitKind kind) {
        return !isActive()
                ? null
                : reusableTimedCall().of(kind).begin(recorder, mayUseJfr() ? FlightEvents.waiting(rank, kind) : null);
    }

    /** Begins a run of a point loop, and returns what ends it. The arguments are {@link WorkTotal}'s. */
    public Runnable loop(String name, long points, Supplier<String> outcome) {
        return reusableTimedCall().loop(name, points, outcome).begin(recorder, null).closer;
    }

    /** Begins a run of a handler on one batch of messages. */
    public TimedCall handler(String name) {
        return reusableTimedCall().handler(name).begin(recorder, null);
    }

    /** Counts this PE's part in a farm of tasks. */
    public void ranTasks(long count, long busyNanos, long idleNanos) {
        PhaseCounters counters = recorder == null ? null : recorder.counting();
        if (counters != null) {
            counters.ranTasks(new TaskTotal(count, busyNanos, idleNanos));
        }
    }

    private TimedCall reusableTimedCall() {
        TimedCall timed = reusable.get();
        if (timed == null) {
            timed = new TimedCall(null);
            reusable.set(timed);
        }
        return timed.firstIdle();
    }

    /** This is on every barrier's path. It reads one static field, and loads no other class of Flight Recorder. */
    private boolean mayUseJfr() {
        return jfr == JfrMode.AUTO ? HAS_JFR && FlightRecorder.isInitialized() : jfr == JfrMode.ALWAYS;
    }
}
