package org.jshmem.monitoring;

import org.jshmem.collectives.Call;
import org.jshmem.collectives.CallListener;
import org.jshmem.monitoring.MonitoringSettings.Jfr;
import org.jshmem.monitoring.profile.Wait;
import org.jshmem.spml.Interposer;
import org.jshmem.spml.Spml;
import org.jspecify.annotations.Nullable;

/** Tells the recorder and Flight Recorder of one PE's collectives and waits. It exists even when neither listens. */
public final class Watch {
    /** The JDK sets this when a recording first uses the disk. Asking Flight Recorder itself would load it. */
    private static final String JFR_PROPERTY = "jdk.jfr.repository";

    private final int rank;
    private final @Nullable Recorder recorder;
    private final Jfr jfr;

    @SuppressWarnings("ThreadLocalUsage") // Several PEs may share a JVM, and nothing of theirs is static.
    private final ThreadLocal<@Nullable Span> spans = new ThreadLocal<>();

    /** How many system properties there were when nothing last needed a span. A stale value costs a look-up. */
    private int propertiesWhenIdle = -1;

    public Watch(Spml spml) {
        Recorder found = null;
        for (Interposer.Tap tap : spml.taps()) {
            if (tap instanceof Recorder ours) {
                found = ours;
            }
        }
        this.rank = spml.member().rank();
        this.recorder = found;
        this.jfr = spml.member().settings().get(MonitoringSettings.JFR);
    }

    /** Null when monitoring is off. */
    public @Nullable Recorder recorder() {
        return recorder;
    }

    /** Whether a span that began now might be of use. */
    private boolean isActive() {
        // Counting the properties is quicker than finding one, and this is on every barrier's path.
        int properties = System.getProperties().size();
        return properties != propertiesWhenIdle && isActiveWith(properties);
    }

    /** What a group tells of its calls. */
    public CallListener listenerFor(Roster team) {
        return (call, bytes, root) -> isActive() ? collective(team, call, bytes, root) : null;
    }

    /** Begins a collective. The last three arguments are {@link CallListener#begin}'s. */
    Span collective(Roster team, Call call, long bytes, int root) {
        Runnable flightEnd = mayFly() ? FlightEvents.collective(rank, team, call, bytes, root) : null;
        return spare().of(team, call, bytes, root).begin(recorder, flightEnd);
    }

    /** Begins a wait. The span is null unless monitoring or Flight Recorder is on. */
    public @Nullable Span waiting(Wait kind) {
        return !isActive()
                ? null
                : spare().of(kind).begin(recorder, mayFly() ? FlightEvents.waiting(rank, kind) : null);
    }

    private Span spare() {
        Span span = spans.get();
        if (span == null || span.isOpen()) {
            span = new Span();
            spans.set(span);
        }
        return span;
    }

    private boolean isActiveWith(int properties) {
        if (recorder != null || mayFly()) {
            return true;
        }
        propertiesWhenIdle = properties;
        return false;
    }

    private boolean mayFly() {
        return jfr == Jfr.AUTO ? System.getProperty(JFR_PROPERTY) != null : jfr == Jfr.ALWAYS;
    }
}
