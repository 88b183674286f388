package org.jshmem.monitoring;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.mca.errors.Log;
import org.jshmem.mca.text.TextFile;
import org.jshmem.monitoring.profile.EarlyEnd;
import org.jshmem.monitoring.profile.OperationKind;
import org.jshmem.monitoring.profile.PhaseProfile;
import org.jshmem.monitoring.trace.EventCategory;
import org.jshmem.monitoring.trace.TraceWriter;
import org.jshmem.spml.Endpoint;
import org.jshmem.spml.Interposer;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.TrafficClass;
import org.jshmem.spml.WordCounter;
import org.jspecify.annotations.Nullable;

/** One PE's open monitoring: its phases, which of them is counting, and the files at the end. Thread-safe. */
public final class TrafficRecorder implements Interposer.OpenInterposer, WordCounter {
    public static final int MAX_PHASES = 256;

    /** Stands for all phases beyond the limit. */
    static final String OTHER_PHASES = "other phases";

    /** An exception's message may be longer than a line of a profile. */
    private static final int MAX_REASON_CHARS = 300;

    private static final int PUT = OperationKind.PUT.ordinal();
    private static final int GET = OperationKind.GET.ordinal();
    private static final int ATOMIC = OperationKind.ATOMIC.ordinal();
    private static final int FETCHING_ATOMIC = OperationKind.FETCHING_ATOMIC.ordinal();

    private static final class LivePhase {
        final PhaseCounters counters;
        long nanos;

        LivePhase(int pes) {
            counters = new PhaseCounters(pes);
        }
    }

    private final PeEnvironment me;
    private final ProfileOutputs outputs;
    private final boolean tracesOperations;
    private final Map<String, LivePhase> phases = new LinkedHashMap<>();

    /** A PE that is a process leaves a failed job by exiting, and closes nothing. */
    private final Thread atExit = new Thread(() -> end(false), "jshmem-profile");

    private String name = PhaseProfile.FIRST;
    private LivePhase phase;
    private long since = System.nanoTime();
    private boolean paused;
    private boolean closed;
    private @Nullable EarlyEnd longestCutShort;
    private @Nullable TimedCall programsCalls;

    /** Null during a pause. */
    private volatile @Nullable PhaseCounters counting;

    private TrafficRecorder(PeEnvironment me, ProfileOutputs outputs) {
        this.me = me;
        this.outputs = outputs;
        this.tracesOperations = me.settings().get(MonitoringSettings.TRACE_OPERATIONS);
        this.phase = new LivePhase(me.size());
        phases.put(name, phase);
        counting = phase.counters;
    }

    static TrafficRecorder open(PeEnvironment me, List<String> transports) {
        TrafficRecorder recorder = new TrafficRecorder(me, ProfileOutputs.open(me, transports));
        recorder.traceMarker(EventCategory.PHASE, PhaseProfile.FIRST);
        try {
            Runtime.getRuntime().addShutdownHook(recorder.atExit);
        } catch (IllegalStateException _) {
            // A signal is already ending this JVM, and nothing has been counted.
        }
        return recorder;
    }

    @Override
    public Endpoint wrap(Endpoint inner, TrafficClass traffic) {
        if (traffic == TrafficClass.HALO) {
            // The call counts its halos itself, since those over shared memory pass no endpoint.
            return inner;
        }
        boolean internal = traffic == TrafficClass.INTERNAL;
        return new MonitoredEndpoint(inner, this, internal, tracesOperations && !internal ? trace() : null);
    }

    @Override
    public @Nullable WordCounter wordCounter(TrafficClass traffic) {
        return traffic == TrafficClass.INTERNAL || (tracesOperations && trace() != null) ? null : this;
    }

    @Override
    public void count(int access, int pe, int width) {
        PhaseCounters counters = counting;
        if (counters != null) {
            counters.countWord(
                    access == STORE ? PUT : access == LOAD ? GET : access == UPDATE ? ATOMIC : FETCHING_ATOMIC,
                    pe,
                    width);
        }
    }

    /** Counts towards a phase from now on, after what it already holds. */
    public synchronized void enter(String next) {
        String entered = phases.containsKey(next) || phases.size() < MAX_PHASES ? next : OTHER_PHASES;
        if (!phases.containsKey(entered) && !entered.equals(next)) {
            Log.warn(me.name(me.rank()) + " has named " + MAX_PHASES + " phases. '" + TextFile.excerpt(next)
                    + "' and all later new ones count as '" + OTHER_PHASES + "'. Use fewer names.");
        }
        switchPhaseOrPause(entered, paused);
        traceMarker(EventCategory.PHASE, entered);
    }

    public synchronized void setPaused(boolean pause) {
        if (pause != paused) {
            switchPhaseOrPause(name, pause);
            traceMarker(EventCategory.CONTROL, pause ? "pause" : "resume");
        }
    }

    /** Forgets all counts, and all phases but the current one. */
    public synchronized void reset() {
        phases.clear();
        switchPhaseOrPause(name, paused);
        traceMarker(EventCategory.CONTROL, "reset");
    }

    /** In the order of their first use. */
    public synchronized List<String> phaseNames() {
        return List.copyOf(phases.keySet());
    }

    public synchronized List<PhaseProfile> phases() {
        return phaseNames().stream().map(this::phase).toList();
    }

    /** What one phase holds now: nothing, if there is none of that name. */
    public synchronized PhaseProfile phase(String wanted) {
        switchPhaseOrPause(name, paused);
        LivePhase found = phases.get(wanted);
        return found == null ? PhaseProfile.sum(wanted, List.of()) : found.counters.read(wanted, found.nanos);
    }

    @Override
    public void close() {
        end(!jobHasEnded());
        try {
            Runtime.getRuntime().removeShutdownHook(atExit);
        } catch (IllegalStateException exiting) {
            // The hook runs after all, and finds nothing to do.
        }
    }

    @Nullable
    PhaseCounters counting() {
        return counting;
    }

    @Nullable
    TraceWriter trace() {
        return outputs.trace();
    }

    boolean jobHasEnded() {
        return me.job().ending() != null;
    }

    /**
     * Starts the clock afresh, since the PEs have waited for each other's start-up until now. It takes the outermost call
     * of the program's own thread, which may be stuck in its work when the job ends.
     */
    synchronized void programStarts(TimedCall outermost) {
        since = System.nanoTime();
        programsCalls = outermost;
    }

    /** Notes the innermost call that a thread was in when the job ended. */
    synchronized void noteUnfinished(TimedCall call) {
        EarlyEnd end = earlyEndIn(call);
        if (end != null && (longestCutShort == null || end.nanos() > longestCutShort.nanos())) {
            longestCutShort = end;
        }
    }

    private synchronized void end(boolean finished) {
        if (!closed) {
            // During a pause, the PE may have been in a wait that nobody timed.
            EarlyEnd earlyEnd = longestCutShort != null || paused
                    ? longestCutShort
                    : earlyEndIn(programsCalls == null ? null : programsCalls.innermostOpen());
            closed = true;
            switchPhaseOrPause(name, true);
            outputs.close(phases(), finished, finished ? null : earlyEnd);
        }
    }

    /** Null if the job has not been ended: a signal stops a JVM without cutting its waits short. */
    private @Nullable EarlyEnd earlyEndIn(@Nullable TimedCall call) {
        JobEnding ending = me.job().ending();
        if (ending == null) {
            return null;
        }
        String summary = ending.summary();
        String reason = summary.substring(0, Math.min(summary.length(), MAX_REASON_CHARS));
        boolean causedHere = ending.rank() == me.rank();
        return call == null ? new EarlyEnd(reason, causedHere, "", "", 0) : call.earlyEnd(reason, causedHere);
    }

    /** Books the time since the last change, and makes this one. */
    private void switchPhaseOrPause(String next, boolean pause) {
        long now = System.nanoTime();
        phase.nanos += paused ? 0 : now - since;
        since = now;
        name = next;
        paused = pause || closed;
        phase = phases.computeIfAbsent(next, _ -> new LivePhase(me.size()));
        counting = paused ? null : phase.counters;
    }

    private void traceMarker(EventCategory category, String what) {
        TraceWriter trace = trace();
        if (trace != null) {
            trace.append(category, what, "", -1, 0, System.nanoTime(), 0);
        }
    }
}
