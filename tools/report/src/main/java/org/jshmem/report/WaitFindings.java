package org.jshmem.report;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jshmem.monitoring.profile.TeamTotal;
import org.jshmem.report.PhaseView.PeShare;

/** Finds how much of the time goes into waiting, and for what. */
final class WaitFindings {
    /** Less time than this, on one PE, is noise. */
    private static final long MIN_NANOS = 5_000_000;

    private static final double MIN_SHARE = 0.25;

    /** A cause with this share of all waiting stands for the whole. */
    private static final double DOMINANT_SHARE = 0.9;

    /** With fewer calls than this, a collective's own cost is not what takes the time. */
    private static final long MANY_CALLS = 50;

    private static final List<String> SET_UP = List.of(
            "malloc",
            "realloc",
            "free",
            "newLock",
            "freeLock",
            "newMailbox",
            "freeMailbox",
            "split",
            "splitStrided",
            "split2d",
            "destroy",
            "build",
            "create",
            "like",
            "coarsened");

    /** The routine in which the PEs wait longest for one cause, and the most calls that a PE made of it. */
    private record LongestRoutine(String name, long calls) {}

    private final PhaseView view;

    private WaitFindings(PhaseView view) {
        this.view = view;
    }

    static List<Finding> in(PhaseView view) {
        return new WaitFindings(view).find();
    }

    private List<Finding> find() {
        List<WaitCause> causes = Stream.of(WaitCause.values())
                .filter(cause -> view.waited(cause) > 0)
                .sorted(Comparator.comparingLong(view::waited).reversed())
                .toList();
        long total = causes.stream().mapToLong(view::waited).sum();
        if (total == 0
                || total < MIN_SHARE * view.peNanos()
                || total < MIN_NANOS * view.parts().size()) {
            return List.of();
        }
        WaitCause most = causes.getFirst();
        boolean dominates = view.waited(most) >= DOMINANT_SHARE * total;
        List<String> details = new ArrayList<>();
        if (!dominates) {
            details.add(causes.stream()
                    .filter(cause -> view.waited(cause) >= 0.01 * view.peNanos())
                    .map(cause -> share(view.waited(cause)) + " " + cause.phrase())
                    .collect(Collectors.joining(", ", "That is ", ".")));
        }
        if (total > view.peNanos()) {
            details.add("The waits of a PE's threads are added up.");
        }
        if (view.crowdedPes().findAny().isPresent()) {
            details.add(Phrases.pes(view.crowdedPes()) + " took turns on too few CPUs, which makes every wait longer."
                    + " Measure again with a CPU for each PE.");
        }
        details.add((dominates ? "" : "Start with " + most.label() + ". ") + advice(most));
        return List.of(new Finding(
                "PEs spend " + share(dominates ? view.waited(most) : total) + " of their time waiting"
                        + (dominates ? " " + most.phrase() : ""),
                details));
    }

    private String share(long nanos) {
        return Phrases.percent(nanos, view.peNanos());
    }

    private String advice(WaitCause cause) {
        if (view.hidesHandlers() && (cause == WaitCause.DRAIN || cause == WaitCause.MAILBOX)) {
            return "The release that recorded this counted the handlers' work as waiting, so the time is not all lost.";
        }
        LongestRoutine longest = longestRoutine(cause);
        boolean many = longest.calls >= MANY_CALLS;
        String advice =
                switch (cause) {
                    case QUIET -> "Issue more puts per quiet, or use fence where only the order matters.";
                    case LOCK -> "Hold locks briefly, split them, or use atomics instead.";
                    case MAILBOX -> "Let the receivers call poll() while they compute.";
                    case WAIT_UNTIL ->
                        view.separatesWork()
                                ? "Send earlier, and compute on what has arrived while the rest is on its way."
                                : "The release that recorded this counted a grid's waits for halos there too.";
                    case FINISH -> "Those PEs have run out of work while others go on. Share the work more evenly.";
                    case TASKS ->
                        2 * idleInFarms() >= view.waited(cause)
                                ? "The PEs wait for each other's last tasks. Split the work into more and shorter tasks."
                                : many ? "Join small farms into one." : whoIsLast(cause);
                    case SOLVE ->
                        "Each iteration waits for all PEs. Use fewer PEs for a system of this size, or a preconditioner that saves iterations.";
                    case HALO ->
                        !many
                                ? whoIsLast(cause)
                                : longest.name.endsWith(".exchangeHalos")
                                        ? "A point loop's withHalos and a stencil's apply compute while the halos travel: use one of those."
                                        : "More work between two exchanges would hide them: use fewer PEs, or a larger problem.";
                    case LOOP ->
                        many ? "Reduce less often, such as every tenth step, or use fewer PEs." : whoIsLast(cause);
                    case DRAIN ->
                        many
                                ? "Each drain waits for all PEs several times. Send more between two drains."
                                : whoIsLast(cause);
                    case BARRIER ->
                        many
                                ? "Use fewer barriers, or wait only for neighbours, with putSignal and waitUntil."
                                : whoIsLast(cause);
                    case COLLECTIVE -> adviceOnCollective(longest.name, many);
                };
        if (cause == WaitCause.HALO && longest.name.startsWith("PointLoop.")) {
            // A program that calls repeat has never called forEach.
            return "Point loops exchange them " + Phrases.counted(longest.calls, "time") + ". " + advice;
        }
        String evidence = longest.calls > 0 && cause != WaitCause.FINISH
                ? "The longest is " + longest.name + ", with " + Phrases.counted(longest.calls, "call") + ". "
                : "";
        return evidence + advice;
    }

    private long idleInFarms() {
        return view.parts().stream()
                .mapToLong(part -> part.phase().tasks().idleNanos())
                .sum();
    }

    private String adviceOnCollective(String routine, boolean many) {
        if (routine.equals("checkpointSave")) {
            return "Save less often, or to a faster disk.";
        }
        if (routine.equals("checkpointRestore") || routine.equals("checkpointDelete")) {
            return "See how fast the checkpoint's disk is.";
        }
        if (SET_UP.contains(routine.substring(routine.indexOf('.') + 1))) {
            return many
                    ? "Make arrays, grids, locks, mailboxes and teams once, outside loops."
                    : "The PEs wait there for the last to arrive, which in a short run is mostly start-up.";
        }
        return many
                ? "Make fewer of these calls, each with more data, or use fewer PEs."
                : whoIsLast(WaitCause.COLLECTIVE);
    }

    /** For a few long waits. It asks for more even work only if the waits are uneven. */
    private String whoIsLast(WaitCause cause) {
        Comparator<PeShare> byWait = Comparator.comparingLong(part -> cause.in(part.phase()));
        PeShare least = Collections.min(view.parts(), byWait);
        PeShare most = Collections.max(view.parts(), byWait);
        return 2 * cause.in(least.phase()) < cause.in(most.phase())
                ? "PE " + most.rank() + " waits " + Phrases.time(cause.in(most.phase())) + " there, and PE "
                        + least.rank() + " only " + Phrases.time(cause.in(least.phase()))
                        + ". Even out the work before it."
                : "All PEs wait about as long there. Either they take turns to come last, which a phase for each part of the program would show, or moving the data takes that long.";
    }

    private LongestRoutine longestRoutine(WaitCause cause) {
        Map<String, Long> nanos = new TreeMap<>();
        Map<String, Long> calls = new TreeMap<>();
        for (PeShare part : view.parts()) {
            for (TeamTotal total : part.phase().teams()) {
                if (cause.in(total) > 0) {
                    nanos.merge(total.routine(), cause.in(total), Long::sum);
                    calls.merge(total.routine(), total.calls(), Math::max);
                }
            }
        }
        return nanos.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(longest -> new LongestRoutine(longest.getKey(), calls.getOrDefault(longest.getKey(), 0L)))
                .orElse(new LongestRoutine("", 0));
    }
}
