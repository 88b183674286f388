package org.jshmem.monitoring.trace;

/**
 * One entry of a trace.
 *
 * @param team empty unless this is a collective
 * @param peer the target or the root, as a world rank; -1 for none
 * @param start nanoseconds since the trace began
 * @param duration nanoseconds, or {@link #BEGUN}
 */
public record TraceEvent(
        EventCategory category, String name, String team, int thread, int peer, long bytes, long start, long duration) {
    /** The duration of a wait or collective as it begins. When it ends, a second event has the same start. */
    public static final long BEGUN = -1;
}
