package org.jshmem.report;

import java.util.List;
import org.jshmem.mca.errors.Fault;
import org.jshmem.monitoring.profile.EarlyEnd;
import org.jshmem.monitoring.profile.Profile;
import org.jshmem.monitoring.profile.TeamName;
import org.jshmem.monitoring.trace.EventCategory;
import org.jshmem.monitoring.trace.TraceEvent;
import org.jshmem.monitoring.trace.TraceFile;
import org.jspecify.annotations.Nullable;

/**
 * Where a PE stood when its job ended early.
 *
 * @param place completes "PE 3 was ..."
 * @param nanos how long it had waited there; 0 if that is not known
 */
public record PePosition(int rank, String place, long nanos) {
    /** How far back in a trace to look for a call that never ended. */
    private static final int LATEST_EVENTS = 4096;

    /** The profile knows best. A PE that was killed has only its trace. */
    static PePosition of(int rank, @Nullable Profile profile, @Nullable TraceFile trace) {
        if (profile != null && profile.finished()) {
            return new PePosition(rank, "past finish()", 0);
        }
        EarlyEnd end = profile == null ? null : profile.earlyEnd();
        if (end != null) {
            return new PePosition(rank, placeAt(end), end.nanos());
        }
        List<TraceEvent> events = trace == null ? List.of() : latestCalls(trace);
        if (events.isEmpty()) {
            return new PePosition(rank, "at a place that was not recorded", 0);
        }
        List<TraceEvent> open = OpenCalls.in(events);
        if (!open.isEmpty()) {
            return new PePosition(
                    rank, "in " + call(open.getFirst().name(), open.getFirst().team()), 0);
        }
        // A call that the job's end cut short is traced like one that returned.
        TraceEvent last = events.getLast();
        long waited = last.category() == EventCategory.OPERATION ? 0 : last.duration();
        return new PePosition(rank, "in or after " + call(last.name(), last.team()), waited);
    }

    String describe() {
        return place + (nanos > 0 ? " (waited " + Phrases.time(nanos) + ")" : "");
    }

    /** A PE that throws has left its call by the time that this ends the job. */
    private static String placeAt(EarlyEnd end) {
        if (!end.routine().isEmpty()) {
            return "in " + call(end.routine(), end.team());
        }
        return end.causedHere() ? "the one that ended the job" : "not in a wait or collective";
    }

    private static String call(String routine, String team) {
        return team.isEmpty() || team.equals(TeamName.WORLD) ? routine : routine + " on " + team;
    }

    private static List<TraceEvent> latestCalls(TraceFile trace) {
        try {
            return trace.events(LATEST_EVENTS).latest().stream()
                    .filter(event ->
                            event.category() != EventCategory.PHASE && event.category() != EventCategory.CONTROL)
                    .toList();
        } catch (Fault unreadable) {
            // The export warns of it.
            return List.of();
        }
    }
}
