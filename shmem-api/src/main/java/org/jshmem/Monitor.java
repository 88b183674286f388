package org.jshmem;

import java.util.List;
import java.util.Objects;
import org.jshmem.monitoring.TrafficRecorder;
import org.jshmem.monitoring.profile.PhaseProfile;
import org.jshmem.runtime.PeRuntime;
import org.jspecify.annotations.Nullable;

/**
 * One PE's traffic counters and their controls: what {@code shmem_pcontrol} is for. No method is collective, each is
 * thread-safe, and each takes effect at once for all threads of the PE.
 *
 * <p>Monitoring is on in a job that has the setting {@code monitoring_enable=1}, or that {@code jshmem run --profile}
 * started. Otherwise the controls do nothing and every counter is zero, so the calls can stay in a program.
 *
 * {@snippet :
 * Monitor monitor = shmem.monitor();
 * monitor.beginPhase("exchange");
 * // ...
 * long puts = monitor.counters("exchange").count(Counters.Operation.PUT);
 * }
 */
public final class Monitor {
    private static final int MAX_NAME_LENGTH = 200;

    private final PeRuntime pe;
    private final @Nullable TrafficRecorder recorder;

    Monitor(PeRuntime pe) {
        this.pe = pe;
        this.recorder = pe.observer.recorder();
    }

    /** {@return whether monitoring is on in this job, paused or not} */
    public boolean isEnabled() {
        return recorder != null;
    }

    /** Stops counting, timing and tracing, until {@link #resume} ({@code shmem_pcontrol(0)}). Pauses do not nest. */
    public void pause() {
        pe.checkOpen();
        if (recorder != null) {
            recorder.setPaused(true);
        }
    }

    /** Ends a pause, if there is one ({@code shmem_pcontrol(1)}). */
    public void resume() {
        pe.checkOpen();
        if (recorder != null) {
            recorder.setPaused(false);
        }
    }

    /**
     * Sets every counter to zero, as after a warm-up, and forgets all phases but the current one. A pause goes on, and a
     * trace keeps its events.
     */
    public void reset() {
        pe.checkOpen();
        if (recorder != null) {
            recorder.reset();
        }
    }

    /**
     * Ends the current phase, and counts towards the named one from now on. A program starts in the phase {@code main}.
     * A name that is used again goes on from its earlier counts, and the report joins all PEs' phases of one name.
     * Beyond 256 names, new ones count together as {@code other phases}.
     *
     * @param name any text of 1 to 200 characters that is not all white space
     * @throws IllegalArgumentException if the name is blank or longer
     */
    public void beginPhase(String name) {
        pe.checkOpen();
        if (name.isBlank() || name.length() > MAX_NAME_LENGTH) {
            throw new IllegalArgumentException(
                    "name is " + (name.isBlank() ? "blank" : name.length() + " characters long")
                            + ": a phase needs a name of 1 to " + MAX_NAME_LENGTH + " characters");
        }
        if (recorder != null) {
            recorder.enter(name);
        }
    }

    /** {@return the names of this PE's phases, in the order of their first use; none if monitoring is off} */
    public List<String> phases() {
        return recorder == null ? List.of() : recorder.phaseNames();
    }

    /**
     * {@return a snapshot of the counters of all phases together} It holds every operation that happened before this
     * call. It may also be taken after {@link Shmem#finish}.
     */
    public Counters counters() {
        return new Counters(pe, PhaseProfile.sum("", recorder == null ? List.of() : recorder.phases()));
    }

    /**
     * {@return a snapshot of one phase's counters} They are zero if this PE has no such phase.
     *
     * @param phase the phase's name
     */
    public Counters counters(String phase) {
        Objects.requireNonNull(phase, "phase");
        return new Counters(pe, recorder == null ? PhaseProfile.sum(phase, List.of()) : recorder.phase(phase));
    }
}
