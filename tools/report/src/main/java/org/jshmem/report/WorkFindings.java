package org.jshmem.report;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jshmem.monitoring.profile.TaskTotal;
import org.jshmem.monitoring.profile.WorkKind;
import org.jshmem.monitoring.profile.WorkTotal;
import org.jshmem.report.PhaseView.PeShare;

/** Finds work that takes longer than it need, though nobody may be waiting for it. */
final class WorkFindings {
    private static final double MIN_SHARE = 0.25;

    /** Less time than this, on one PE, is mostly the JVM warming up, and would not repay a compilation. */
    private static final long MIN_NANOS = 500_000_000;

    /** With fewer tasks for each PE, their mean times differ by chance. */
    private static final long MIN_TASKS = 10;

    private static final long MIN_FARM_NANOS = 100_000_000;

    /** Part of the reason why a loop with few points is left as it is. Its author has nothing to change. */
    private static final String NOTHING_TO_GAIN = "too briefly";

    private WorkFindings() {}

    static List<Finding> in(PhaseView view) {
        return Stream.concat(
                        WorkAcrossPes.in(view, WorkKind.LOOP).stream().map(loop -> plainLoop(view, loop)),
                        Stream.of(slowTasks(view), checkpoints(view)))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<Finding> plainLoop(PhaseView view, WorkAcrossPes loop) {
        long nanos = loop.plainPes().stream()
                .mapToLong(rank -> loop.of(rank, WorkTotal::nanos))
                .sum();
        return !isLarge(view, nanos)
                        || loop.whyPlain().isEmpty()
                        || loop.whyPlain().contains(NOTHING_TO_GAIN)
                ? Optional.empty()
                : Optional.of(new Finding(
                        Phrases.percent(nanos, view.peNanos()) + " of the time goes to " + loop.name()
                                + ", which was not compiled",
                        "The reason: " + Phrases.sentenceEnd(loop.whyPlain())));
    }

    /** The other PEs take over a slow PE's tasks, so it shows in no wait. */
    private static Optional<Finding> slowTasks(PhaseView view) {
        List<PeShare> pes = view.parts().stream()
                .filter(part -> part.phase().tasks().count() > 0)
                .sorted(Comparator.comparingLong(WorkFindings::nanosPerTask))
                .toList();
        if (pes.size() < 2) {
            return Optional.empty();
        }
        PeShare slowest = pes.getLast();
        PeShare typical = pes.get((pes.size() - 1) / 2);
        TaskTotal tasks = slowest.phase().tasks();
        if (typical.phase().tasks().count() < MIN_TASKS
                || tasks.count() < 2
                || tasks.busyNanos() < Math.max(MIN_FARM_NANOS, MIN_SHARE * view.nanos())
                || nanosPerTask(slowest) < 2 * nanosPerTask(typical)) {
            return Optional.empty();
        }
        return Optional.of(new Finding(
                "PE " + slowest.rank() + " takes longest for a task",
                "It ran " + Phrases.counted(tasks.count(), "task") + " of " + Phrases.time(nanosPerTask(slowest))
                        + " on average, and a typical PE "
                        + Phrases.number(typical.phase().tasks().count()) + " of "
                        + Phrases.time(nanosPerTask(typical)) + ".",
                "If tasks differ in length, that does no harm. If they are alike, "
                        + view.adviceOnHostOf(slowest.rank())));
    }

    private static long nanosPerTask(PeShare part) {
        return part.phase().tasks().busyNanos() / part.phase().tasks().count();
    }

    private static Optional<Finding> checkpoints(PhaseView view) {
        return view.collectives().stream()
                .filter(totals ->
                        totals.routine().equals("checkpointSave") && isLarge(view, totals.nanos() - totals.waitNanos()))
                .findFirst()
                .map(saves -> new Finding(
                        "Saving checkpoints takes " + Phrases.percent(saves.nanos(), view.peNanos()) + " of the time",
                        "That is " + Phrases.counted(saves.calls(), "save") + " of "
                                + Phrases.time(saves.meanNanos() / Math.max(1, saves.calls()))
                                + " on average. Save less often, or to a faster disk."));
    }

    private static boolean isLarge(PhaseView view, long nanos) {
        return nanos >= MIN_SHARE * view.peNanos()
                && nanos >= MIN_NANOS * view.parts().size();
    }
}
