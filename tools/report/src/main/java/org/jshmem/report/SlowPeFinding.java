package org.jshmem.report;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jshmem.monitoring.profile.WorkKind;
import org.jshmem.monitoring.profile.WorkTotal;
import org.jshmem.report.PhaseView.PeShare;

/**
 * Finds who keeps the others waiting, and where its time goes instead. All PEs start and finish together, so the one
 * that waits least, in all kinds of wait together, has worked longest.
 */
final class SlowPeFinding {
    /** The PEs' JVMs differ by about this much while they warm up. */
    private static final long MIN_GAP_NANOS = 30_000_000;

    private static final double MIN_SHARE = 0.05;
    private static final double LARGE_SHARE = 0.15;

    /** A PE has clearly more work, points or messages than a typical one if it has over this many times as much. */
    private static final double CLEARLY_MORE = 1.5;

    private final PhaseView view;

    /** Those that took part. A PE that only passed through a phase has not waited there either. */
    private final List<PeShare> pes;

    private final PeShare slowest;
    private final long least;
    private final long typical;

    /** Those that wait as long as is typical, or longer. The slowest is compared with these. */
    private final List<PeShare> waiters;

    private SlowPeFinding(PhaseView view, List<PeShare> pes) {
        this.view = view;
        this.pes = pes;
        this.slowest = Collections.min(pes, Comparator.comparingLong(SlowPeFinding::waitForOthers));
        this.least = waitForOthers(slowest);
        this.typical = typical(SlowPeFinding::waitForOthers);
        this.waiters =
                pes.stream().filter(part -> waitForOthers(part) >= typical).toList();
    }

    static Optional<SlowPeFinding> in(PhaseView view) {
        long half = view.nanos() / 2;
        List<PeShare> pes = view.parts().stream()
                .filter(part -> !part.phase().waits().isEmpty() || part.phase().nanos() > half)
                .toList();
        return pes.size() < 2 || view.hidesHandlers()
                ? Optional.empty()
                : Optional.of(new SlowPeFinding(view, pes)).filter(SlowPeFinding::standsOut);
    }

    /** Whether most waiting would go if this PE were like the rest. */
    boolean explainsWaits() {
        return 2 * (typical - least) >= typical(part -> WaitCause.totalNanos(part.phase()));
    }

    Finding finding() {
        int[] slow = pes.stream()
                .filter(part -> waitForOthers(part) <= least + (typical - least) / 4)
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
                        + ". A typical PE waits "
                        + Phrases.time(typical) + " (" + Phrases.percent(typical, view.nanos())
                        + " of the time), above all " + most.phrase() + ".",
                cause());
    }

    /** A quiet waits for the network, and not for another PE's work. */
    private static long waitForOthers(PeShare part) {
        return WaitCause.totalNanos(part.phase()) - WaitCause.QUIET.in(part.phase());
    }

    /** Where all PEs wait much, a slow one is better seen by its work. */
    private boolean standsOut() {
        long gap = typical - least;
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
        if (Math.max(more, moreInQuiets) < (typical - least) / 4) {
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
            case ELSEWHERE ->
                spends(more, "in other code than loops, handlers, solves and tasks") + "Give it less work, or "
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
