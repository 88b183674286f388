package org.jshmem.report;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jshmem.report.PhaseView.CollectiveTotals;
import org.jshmem.report.WaitCause.WaitTotal;

/** Finds how much of the time goes into waiting, and for what. */
final class WaitFindings {
    /** Less time than this, on one PE, is noise. */
    static final long MIN_NANOS = 5_000_000;

    private static final double MIN_SHARE = 0.25;

    /** A cause with this share of all waiting stands for the whole. */
    private static final double DOMINANT_SHARE = 0.9;

    /** With fewer calls than this, a collective's own cost is not what takes the time. */
    private static final long MANY_CALLS = 50;

    private final PhaseView view;

    private WaitFindings(PhaseView view) {
        this.view = view;
    }

    static List<Finding> in(PhaseView view) {
        return new WaitFindings(view).find();
    }

    private List<Finding> find() {
        List<WaitCause> causes = Stream.of(WaitCause.values())
                .filter(cause -> nanosIn(cause) > 0)
                .sorted(Comparator.comparingLong(this::nanosIn).reversed())
                .toList();
        long total = causes.stream().mapToLong(this::nanosIn).sum();
        if (total == 0
                || total < MIN_SHARE * view.peNanos()
                || total < MIN_NANOS * view.parts().size()) {
            return List.of();
        }
        WaitCause most = causes.getFirst();
        return List.of(nanosIn(most) >= DOMINANT_SHARE * total ? ofOneCause(most) : ofAll(total, causes));
    }

    private Finding ofOneCause(WaitCause cause) {
        WaitTotal waits = view.waited(cause);
        return new Finding(
                "PEs spend " + share(waits.nanos()) + " of their time in " + name(cause),
                "That is " + Phrases.counted(waits.count(), "wait") + " of "
                        + Phrases.time(waits.nanos() / Math.max(1, waits.count())) + " on average. " + advice(cause)
                        + threadsNote(waits.nanos()));
    }

    private Finding ofAll(long total, List<WaitCause> causes) {
        return new Finding(
                "PEs spend " + share(total) + " of their time waiting",
                causes.stream()
                                .filter(cause -> nanosIn(cause) >= 0.01 * view.peNanos())
                                .map(cause -> share(nanosIn(cause)) + " in " + cause.label())
                                .collect(Collectors.joining(", ", "That is ", "."))
                        + threadsNote(total),
                "Start with " + name(causes.getFirst()) + ". " + advice(causes.getFirst()));
    }

    private long nanosIn(WaitCause cause) {
        return view.waited(cause).nanos();
    }

    private String share(long nanos) {
        return Phrases.percent(nanos, view.peNanos());
    }

    private String threadsNote(long nanos) {
        return nanos > view.peNanos() ? " The waits of a PE's threads are added up." : "";
    }

    private static String name(WaitCause cause) {
        return cause == WaitCause.COLLECTIVE ? "collectives" : cause.label();
    }

    private String advice(WaitCause cause) {
        return switch (cause) {
            case BARRIER -> "Even out the work, or wait only for neighbours, with putSignal and waitUntil.";
            case COLLECTIVE -> adviceOnCollectives();
            case QUIET -> "Issue more puts per quiet, or use fence where only the order matters.";
            case WAIT_UNTIL -> "Send earlier, and compute on what has arrived while the rest is on its way.";
            case MAILBOX -> "Let the receivers call poll() while they compute, or spread the messages more evenly.";
            case LOCK -> "Hold locks briefly, split them, or use atomics instead.";
            case FINISH -> "Those PEs have run out of work while others go on. Share the work more evenly.";
        };
    }

    /** What helps depends on the routine that takes longest. */
    private String adviceOnCollectives() {
        Map<String, List<CollectiveTotals>> byRoutine = view.collectives().stream()
                .filter(totals -> !List.of("barrier", "sync").contains(totals.routine()))
                .collect(Collectors.groupingBy(CollectiveTotals::routine));
        return byRoutine.values().stream()
                .max(Comparator.comparingLong(teams ->
                        teams.stream().mapToLong(CollectiveTotals::nanos).sum()))
                .map(teams -> adviceOn(
                        teams.getFirst().routine(),
                        teams.stream().mapToLong(CollectiveTotals::calls).sum()))
                .orElse("Even out the work before them.");
    }

    private static String adviceOn(String routine, long calls) {
        String advice =
                switch (routine) {
                    case "drain" ->
                        "Its time includes the handlers' work, so it is not all lost. Spread the messages evenly.";
                    case "checkpointSave" -> "Save less often, or to a faster disk.";
                    case "checkpointRestore", "checkpointDelete" -> "See how fast the checkpoint's disk is.";
                    case "malloc",
                            "realloc",
                            "free",
                            "newLock",
                            "freeLock",
                            "newMailbox",
                            "freeMailbox",
                            "split",
                            "splitStrided",
                            "split2d",
                            "destroy" ->
                        calls >= MANY_CALLS
                                ? "Make arrays, locks, mailboxes and teams once, outside loops."
                                : "The PEs wait there for the last to arrive, which in a short run is mostly start-up.";
                    default ->
                        calls >= MANY_CALLS
                                ? "Join small collectives into one, or even out the work between them."
                                : "Even out the work before it, or move less data.";
                };
        return "The longest is " + routine + ", with " + Phrases.counted(calls, "call") + ". " + advice;
    }
}
