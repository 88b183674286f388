package org.jshmem.report;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jshmem.monitoring.profile.TeamTotal;
import org.jshmem.monitoring.profile.WorkKind;
import org.jshmem.monitoring.profile.WorkTotal;
import org.jshmem.report.PhaseView.PeShare;

/**
 * Finds who keeps the others waiting, and where its time goes instead. All PEs start and finish together, so the one
 * that waits least, in all kinds of wait together, has worked longest.
 */
final class SlowPeFinding {
    /** The PEs' JVMs differ by about this much while they warm up. */
    static final long MIN_GAP_NANOS = 30_000_000;

    private static final double MIN_SHARE = 0.05;
    private static final double LARGE_SHARE = 0.15;

    /** A PE has clearly more work, points or messages than a typical one if it has over this many times as much. */
    private static final double CLEARLY_MORE = 1.5;

    private final PhaseView view;
    private final List<PeShare> pes;
    private final PeShare slowest;
    private final long least;
    private final long typical;

    /** Those that wait as long as is typical, or longer. The slowest is compared with these. */
    private final List<PeShare> waiters;

    private SlowPeFinding(PhaseView view, List<PeShare> pes) {
        this.view = view;
        this.pes = pes;
        this.slowest = Collections.min(pes, Comparator.comparingLong(PeShare::waitForOthers));
        this.least = slowest.waitForOthers();
        this.typical = typical(PeShare::waitForOthers);
        this.waiters =
                pes.stream().filter(part -> part.waitForOthers() >= typical).toList();
    }

    static Optional<SlowPeFinding> in(PhaseView view) {
        List<PeShare> pes = comparablePes(view);
        return pes.size() < 2
                ? Optional.empty()
                : Optional.of(new SlowPeFinding(view, pes)).filter(SlowPeFinding::standsOut);
    }

    /** Those whose waits tell of their work. A PE that only passed through a phase has not waited there either. */
    static List<PeShare> comparablePes(PhaseView view) {
        long half = view.nanos() / 2;
        return view.hidesHandlers()
                ? List.of()
                : view.parts().stream()
                        .filter(part ->
                                !part.phase().waits().isEmpty() || part.phase().nanos() > half)
                        .toList();
    }

    /** Whether most of the longest kind of wait would go if this PE were like the rest. */
    boolean explainsWaits() {
        WaitCause longest = Collections.max(List.of(WaitCause.values()), Comparator.comparingLong(view::waited));
        ToLongFunction<PeShare> waited = part -> longest.in(part.phase());
        return 2 * waited.applyAsLong(slowest) <= typicalWaiter(waited);
    }

    Finding finding() {
        int[] slow = pes.stream()
                .filter(part -> part.waitForOthers() <= least + (typical - least) / 4)
                .mapToInt(PeShare::rank)
                .toArray();
        WaitCause most = Collections.max(
                Stream.of(WaitCause.values())
                        .filter(cause -> cause != WaitCause.QUIET)
                        .toList(),
                Comparator.comparingLong(cause -> -excess(part -> cause.in(part.phase()))));
        return new Finding(
                Phrases.pes(IntStream.of(slow)) + (slow.length == 1 ? " keeps" : " keep") + " the others waiting",
                (slow.length == 1 ? "It" : "PE " + slowest.rank()) + " waits " + Phrases.time(least)
                        + ", and a typical PE "
                        + Phrases.time(typical) + " (" + Phrases.percent(typical, view.nanos())
                        + " of the time). The largest difference is in waiting " + most.phrase() + ".",
                cause());
    }

    /** Where all PEs wait much, a slow one is better seen by its work. */
    private boolean standsOut() {
        long gap = typical - least;
        if (view.includesStart()) {
            // A PE that merely starts late waits less too.
            gap = Math.min(gap, excess(PeShare::work));
        }
        WorkPlace place = placeOfExcess();
        return gap >= Math.max(MIN_GAP_NANOS, MIN_SHARE * view.nanos())
                && (least <= typical / 2
                        || gap >= LARGE_SHARE * view.nanos()
                        || hasClearlyMore(part -> place.in(part.phase())));
    }

    private WorkPlace placeOfExcess() {
        return Collections.max(
                List.of(WorkPlace.values()), Comparator.comparingLong(place -> excess(part -> place.in(part.phase()))));
    }

    private String cause() {
        WorkPlace place = placeOfExcess();
        long more = excess(part -> place.in(part.phase()));
        long moreInQuiets = excess(part -> WaitCause.QUIET.in(part.phase()));
        if (!view.includesStart() && Math.max(more, moreInQuiets) < (typical - least) / 4) {
            return "It has no more work here than the others, so it comes late from an earlier phase.";
        }
        if (moreInQuiets > more) {
            return spends(moreInQuiets, "in quiets") + "Let it issue more puts for each quiet, or fewer in all.";
        }
        return switch (place) {
            case LOOPS -> worst(WorkKind.LOOP).map(this::inLoop).orElse("");
            case HANDLERS -> worst(WorkKind.HANDLER).map(this::inHandler).orElse("");
            case SOLVES ->
                spends(more, "in solves")
                        + "Look at what the program's operator, preconditioner and onIteration do on it, or "
                        + checkHost();
            case TASKS -> {
                ToLongFunction<PeShare> count = part -> part.phase().tasks().count();
                yield spends(more, "in tasks") + compared(count, "task")
                        + "Split the work into more and shorter tasks, so that the others can take over.";
            }
            case CHECKPOINTS ->
                spends(more, "in checkpoints") + "Give it less to save, or see how fast " + host()
                        + " reaches the disk.";
            case LIBRARY -> inLibrary();
            case ELSEWHERE ->
                spends(more, "in the program's own code, outside loops, handlers and tasks") + "Give it less work, or "
                        + checkHost();
        };
    }

    private String inLoop(WorkAcrossPes loop) {
        ToLongFunction<PeShare> points = part -> loop.of(part.rank(), WorkTotal::items);
        String advice;
        if (hasClearlyMore(points)) {
            advice = compared(points, "point")
                    + "Choose the grid's shape and the loop's box so that all tiles have about as many.";
        } else if (loop.plainPes().contains(slowest.rank())
                && 2 * loop.plainPes().size() <= loop.byRank().size()) {
            advice = "Others compiled that loop, but not this PE: " + Phrases.sentenceEnd(loop.whyPlain());
        } else {
            advice =
                    "It has about as many points, so each takes longer. See if the body does more in its part of the grid, or "
                            + checkHost();
        }
        return spendsIn(loop) + advice;
    }

    private String inHandler(WorkAcrossPes handler) {
        ToLongFunction<PeShare> messages = part -> handler.of(part.rank(), WorkTotal::items);
        return spendsIn(handler)
                + compared(messages, "message")
                + (hasClearlyMore(messages)
                        ? "Spread the messages more evenly."
                        : "So each takes longer. See if the handler does more on this PE, or " + checkHost());
    }

    private String inLibrary() {
        return slowest.phase().teams().stream()
                .map(TeamTotal::routine)
                .filter(routine -> WorkPlace.of(routine) == WorkPlace.LIBRARY)
                .max(Comparator.comparingLong(this::excessIn))
                .map(routine -> spends(Math.max(0, excessIn(routine)), "on its own part of " + routine)
                        + "See if it has more of that call's data, or " + checkHost())
                .orElse("");
    }

    private long excessIn(String routine) {
        return excess(part -> part.phase().teams().stream()
                .filter(total -> total.routine().equals(routine))
                .mapToLong(total -> total.split().ownNanos())
                .sum());
    }

    private Optional<WorkAcrossPes> worst(WorkKind kind) {
        return WorkAcrossPes.in(view, kind).stream().max(Comparator.comparingLong(this::excessIn));
    }

    private long excessIn(WorkAcrossPes work) {
        return excess(part -> work.of(part.rank(), WorkTotal::nanos));
    }

    private String spendsIn(WorkAcrossPes work) {
        return spends(Math.max(0, excessIn(work)), "in " + work.name());
    }

    private static String spends(long nanos, String where) {
        return "It spends " + Phrases.time(nanos) + " more " + where + ". ";
    }

    private String compared(ToLongFunction<PeShare> count, String noun) {
        return "It has " + Phrases.counted(count.applyAsLong(slowest), noun) + ", and a typical PE "
                + Phrases.number(typicalWaiter(count)) + ". ";
    }

    private String checkHost() {
        return view.adviceOnHostOf(slowest.rank());
    }

    private String host() {
        return view.run().hosts().get(slowest.rank());
    }

    private boolean hasClearlyMore(ToLongFunction<PeShare> count) {
        return count.applyAsLong(slowest) > CLEARLY_MORE * typicalWaiter(count);
    }

    private long excess(ToLongFunction<PeShare> measure) {
        return measure.applyAsLong(slowest) - typicalWaiter(measure);
    }

    /** The median of all PEs, or the greater of the middle two. */
    private long typical(ToLongFunction<PeShare> measure) {
        return pes.stream().mapToLong(measure).sorted().toArray()[pes.size() / 2];
    }

    private long typicalWaiter(ToLongFunction<PeShare> measure) {
        long[] sorted = waiters.stream().mapToLong(measure).sorted().toArray();
        return sorted[sorted.length / 2];
    }
}
