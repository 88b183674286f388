package org.jshmem.report;

import java.util.List;
import java.util.stream.Stream;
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
            return new PePosition(rank, placeAt(end), end.working() ? 0 : end.nanos());
        }
        List<TraceEvent> events = trace == null ? List.of() : latestCalls(trace);
        if (events.isEmpty()) {
            return new PePosition(rank, "at a place that was not recorded", 0);
        }
        List<TraceEvent> open = OpenCalls.in(events);
        if (!open.isEmpty()) {
            return new PePosition(rank, placeIn(open), 0);
        }
        // A call that the job's end cut short is traced like one that returned.
        TraceEvent last = events.getLast();
        boolean waits = last.category() == EventCategory.WAIT
                || (last.category() == EventCategory.COLLECTIVE && !isOfLibrary(last.name()));
        long waited = waits ? last.duration() : 0;
        return new PePosition(rank, "in or after " + call(last.name(), last.team()), waited);
    }

    String describe() {
        return place + (nanos > 0 ? " (waited " + Phrases.time(nanos) + ")" : "");
    }

    /** A PE that throws has left its call by the time that this ends the job. */
    private static String placeAt(EarlyEnd end) {
        if (end.routine().isEmpty() || (end.working() && end.causedHere())) {
            return end.causedHere() ? "the one that ended the job" : "not in a wait or collective";
        }
        return place(
                Stream.concat(Stream.of(end.routine()), end.within().stream()).toList(), end.team(), end.working());
    }

    /** Takes a trace's open calls, and describes those of the thread that has been in one for longest. */
    private static String placeIn(List<TraceEvent> open) {
        List<TraceEvent> calls = open.stream()
                .filter(event -> event.thread() == open.getFirst().thread())
                .toList()
                .reversed();
        TraceEvent innermost = calls.getFirst();
        return place(
                calls.stream().map(TraceEvent::name).toList(),
                calls.stream()
                        .map(TraceEvent::team)
                        .filter(team -> !team.isEmpty())
                        .findFirst()
                        .orElse(""),
                innermost.category() == EventCategory.WORK || isOfLibrary(innermost.name()));
    }

    /** The names start with the innermost. A call's nameless steps, and the calls that a loop makes, add nothing. */
    private static String place(List<String> names, String team, boolean working) {
        List<String> shown = names.stream()
                .filter(name -> !name.equals("collective") && !name.startsWith("PointLoop."))
                .toList();
        String path = String.join(" in ", shown.isEmpty() ? names : shown);
        String state = working
                ? "working in "
                : names.getFirst().equals(EarlyEnd.HALOS)
                        ? "waiting for "
                        : isOfLibrary(names.getFirst()) || names.getFirst().equals("collective")
                                ? "waiting in "
                                : "in ";
        return state + call(path, team);
    }

    /** Such a call, as Solver.solve, has work of its own, and its waits are traced apart. */
    private static boolean isOfLibrary(String name) {
        return name.contains(".");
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
