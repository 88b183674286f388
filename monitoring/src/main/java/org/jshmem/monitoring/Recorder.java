package org.jshmem.monitoring;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jshmem.mca.Log;
import org.jshmem.mca.TextFile;
import org.jshmem.monitoring.profile.Operation;
import org.jshmem.monitoring.profile.Phase;
import org.jshmem.monitoring.trace.Category;
import org.jshmem.monitoring.trace.TraceWriter;
import org.jshmem.spml.Endpoint;
import org.jshmem.spml.Interposer;
import org.jshmem.spml.Member;
import org.jshmem.spml.Traffic;
import org.jshmem.spml.WordCounter;
import org.jspecify.annotations.Nullable;

/** One PE's open monitoring: its phases, which of them is counting, and the files at the end. Thread-safe. */
public final class Recorder implements Interposer.Tap, WordCounter {
    public static final int MAX_PHASES = 256;

    /** Stands for all phases beyond the limit. */
    public static final String OTHER_PHASES = "other phases";

    private static final int PUT = Operation.PUT.ordinal();
    private static final int GET = Operation.GET.ordinal();
    private static final int ATOMIC = Operation.ATOMIC.ordinal();
    private static final int FETCHING_ATOMIC = Operation.FETCHING_ATOMIC.ordinal();

    private static final class LivePhase {
        final Tally tally;
        long nanos;

        LivePhase(int pes) {
            tally = new Tally(pes);
        }
    }

    private final Member me;
    private final Outputs outputs;
    private final boolean tracesOperations;
    private final Map<String, LivePhase> phases = new LinkedHashMap<>();

    /** A PE that is a process leaves a failed job by exiting, and closes nothing. */
    private final Thread atExit = new Thread(() -> end(false), "jshmem-profile");

    private String name = Phase.FIRST;
    private LivePhase phase;
    private long since = System.nanoTime();
    private boolean paused;
    private boolean closed;

    /** Null during a pause. */
    private volatile @Nullable Tally counting;

    private Recorder(Member me, Outputs outputs) {
        this.me = me;
        this.outputs = outputs;
        this.tracesOperations = me.settings().get(MonitoringSettings.TRACE_OPERATIONS);
        this.phase = new LivePhase(me.size());
        phases.put(name, phase);
        counting = phase.tally;
    }

    static Recorder open(Member me, List<String> transports) {
        Recorder recorder = new Recorder(me, Outputs.open(me, transports));
        recorder.mark(Category.PHASE, Phase.FIRST);
        try {
            Runtime.getRuntime().addShutdownHook(recorder.atExit);
        } catch (IllegalStateException _) {
            // A signal is already ending this JVM, and nothing has been counted.
        }
        return recorder;
    }

    @Override
    public Endpoint wrap(Endpoint inner, Traffic traffic) {
        boolean internal = traffic == Traffic.INTERNAL;
        return new MonitoredEndpoint(inner, this, internal, tracesOperations && !internal ? trace() : null);
    }

    @Override
    public @Nullable WordCounter wordCounter(Traffic traffic) {
        return traffic == Traffic.INTERNAL || (tracesOperations && trace() != null) ? null : this;
    }

    @Override
    public void count(int access, int pe, int width) {
        Tally tally = counting;
        if (tally != null) {
            tally.countWord(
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
        change(entered, paused);
        mark(Category.PHASE, entered);
    }

    public synchronized void setPaused(boolean pause) {
        if (pause != paused) {
            change(name, pause);
            mark(Category.CONTROL, pause ? "pause" : "resume");
        }
    }

    /** Forgets all counts, and all phases but the current one. */
    public synchronized void reset() {
        phases.clear();
        change(name, paused);
        mark(Category.CONTROL, "reset");
    }

    /** In the order of their first use. */
    public synchronized List<String> phaseNames() {
        return List.copyOf(phases.keySet());
    }

    public synchronized List<Phase> phases() {
        return phaseNames().stream().map(this::phase).toList();
    }

    /** What one phase holds now: nothing, if there is none of that name. */
    public synchronized Phase phase(String wanted) {
        change(name, paused);
        LivePhase found = phases.get(wanted);
        return found == null ? Phase.sum(wanted, List.of()) : found.tally.read(wanted, found.nanos);
    }

    @Override
    public void close() {
        end(me.job().ending() == null);
        try {
            Runtime.getRuntime().removeShutdownHook(atExit);
        } catch (IllegalStateException exiting) {
            // The hook runs after all, and finds nothing to do.
        }
    }

    @Nullable
    Tally counting() {
        return counting;
    }

    @Nullable
    TraceWriter trace() {
        return outputs.trace();
    }

    private synchronized void end(boolean finished) {
        if (!closed) {
            closed = true;
            change(name, true);
            outputs.close(phases(), finished);
        }
    }

    /** Books the time since the last change, and makes this one. */
    private void change(String next, boolean pause) {
        long now = System.nanoTime();
        phase.nanos += paused ? 0 : now - since;
        since = now;
        name = next;
        paused = pause || closed;
        phase = phases.computeIfAbsent(next, _ -> new LivePhase(me.size()));
        counting = paused ? null : phase.tally;
    }

    private void mark(Category category, String what) {
        TraceWriter trace = trace();
        if (trace != null) {
            trace.append(category, what, "", -1, 0, System.nanoTime(), 0);
        }
    }
}
