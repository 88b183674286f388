package org.jshmem.report;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jshmem.mca.text.ValueFormats;
import org.jshmem.monitoring.profile.OperationKind;
import org.jshmem.monitoring.profile.PhaseProfile;
import org.jshmem.monitoring.profile.PowerOfTwoHistogram;
import org.jshmem.monitoring.profile.WorkKind;
import org.jshmem.monitoring.profile.WorkTotal;
import org.jshmem.report.PhaseView.PairTraffic;
import org.jshmem.report.PhaseView.PeShare;

/** A run in about thirty lines of text, however many PEs it has. */
final class TextSummary {
    private static final int TITLE_WIDTH = 32;
    private static final int MAX_PAIRS = 3;
    private static final int MAX_LOOPS = 5;
    private static final int MAX_PHASES = 8;

    private final StringBuilder text = new StringBuilder();
    private final RecordedRun run;
    private final PhaseView view;

    private TextSummary(RecordedRun run) {
        this.run = run;
        this.view = PhaseView.whole(run);
    }

    static String of(RecordedRun run) {
        TextSummary summary = new TextSummary(run);
        summary.heading();
        if (!run.profiles().isEmpty()) {
            summary.traffic();
            summary.waits();
            summary.work();
            summary.loops();
            summary.tasks();
            summary.pairs();
            summary.phases();
        }
        if (!run.profiles().isEmpty() || run.unfinished() != null) {
            summary.findings();
        }
        return summary.text.toString();
    }

    private void heading() {
        line(run.title() + ": " + Phrases.counted(run.size(), "PE") + " on "
                + Phrases.counted(run.distinctHosts().size(), "host")
                + (run.profiles().isEmpty() ? ", with traces but no counts" : ", " + Phrases.time(view.nanos()))
                + (run.unfinished() == null ? "" : ", not finished"));
    }

    private void traffic() {
        if (view.links().isEmpty()) {
            return;
        }
        line("");
        row("Traffic", "operations", "bytes", "between hosts");
        for (OperationKind operation : OperationKind.values()) {
            PowerOfTwoHistogram all = view.sizes(link -> link.operation() == operation);
            PowerOfTwoHistogram crossing = view.sizes(link -> link.operation() == operation && view.crossesHosts(link));
            if (!all.isEmpty()) {
                row(
                        "  " + operation.label(),
                        Phrases.number(all.count()),
                        ValueFormats.bytes(all.sum()),
                        ValueFormats.bytes(crossing.sum()));
            }
        }
    }

    private void waits() {
        line("");
        if (Stream.of(WaitCause.values()).allMatch(cause -> view.waited(cause) == 0)) {
            line("No PE waited.");
            return;
        }
        row("Waiting, per PE", "mean", "least", "most");
        for (WaitCause cause : WaitCause.values()) {
            timeRow(cause.label(), cause::in);
        }
        timeRow("total", WaitCause::totalNanos);
    }

    private void work() {
        if (view.separatesWork()) {
            line("");
            row("Working, per PE", "mean", "least", "most");
            for (WorkPlace place : WorkPlace.values()) {
                timeRow(place.label(), place::in);
            }
        }
    }

    private void loops() {
        List<WorkAcrossPes> loops = WorkAcrossPes.in(view, WorkKind.LOOP);
        if (!loops.isEmpty()) {
            line("");
            row("Point loops, per PE", "mean", "compiled", "most");
        }
        for (WorkAcrossPes loop : loops.subList(0, Math.min(loops.size(), MAX_LOOPS))) {
            int slowest = loop.slowestPe();
            row(
                    "  " + loop.title().replaceFirst("^loop ", ""),
                    meanAndShare(loop.nanos()),
                    loop.compiled(),
                    Phrases.time(loop.of(slowest, WorkTotal::nanos)) + " (PE " + slowest + ")");
        }
        if (loops.size() > MAX_LOOPS) {
            line("  and " + (loops.size() - MAX_LOOPS) + " more");
        }
    }

    private String meanAndShare(long nanos) {
        return Phrases.time(nanos / view.parts().size()) + " (" + Phrases.percent(nanos, view.peNanos()) + ")";
    }

    private void tasks() {
        ToLongFunction<PhaseProfile> count = phase -> phase.tasks().count();
        List<PeShare> sorted = sortedBy(count);
        long total = sorted.stream().map(PeShare::phase).mapToLong(count).sum();
        if (total > 0) {
            line("");
            row("Tasks, per PE", "mean", "least", "most");
            row(
                    "  tasks",
                    Phrases.number(total / sorted.size()),
                    tasksAndPe(sorted.getFirst()),
                    tasksAndPe(sorted.getLast()));
            timeRow("busy", phase -> phase.tasks().busyNanos());
            timeRow("idle", phase -> phase.tasks().idleNanos());
        }
    }

    private static String tasksAndPe(PeShare part) {
        return Phrases.number(part.phase().tasks().count()) + " (PE " + part.rank() + ")";
    }

    private List<PeShare> sortedBy(ToLongFunction<PhaseProfile> measure) {
        return view.parts().stream()
                .sorted(Comparator.comparing(PeShare::phase, Comparator.comparingLong(measure)))
                .toList();
    }

    private void timeRow(String label, ToLongFunction<PhaseProfile> nanos) {
        List<PeShare> sorted = sortedBy(nanos);
        long total = sorted.stream().map(PeShare::phase).mapToLong(nanos).sum();
        if (total > 0) {
            row(
                    "  " + label,
                    meanAndShare(total),
                    timeAndPe(sorted.getFirst(), nanos),
                    timeAndPe(sorted.getLast(), nanos));
        }
    }

    private static String timeAndPe(PeShare part, ToLongFunction<PhaseProfile> nanos) {
        return Phrases.time(nanos.applyAsLong(part.phase())) + " (PE " + part.rank() + ")";
    }

    private void pairs() {
        Map<String, Long> bytes = new LinkedHashMap<>();
        view.links().stream()
                .filter(PairTraffic::isRemote)
                .forEach(link -> bytes.merge(
                        link.from() + " -> " + link.to(), link.sizes().sum(), Long::sum));
        if (!bytes.isEmpty()) {
            line("");
            line(bytes.entrySet().stream()
                    .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                    .limit(MAX_PAIRS)
                    .map(pair -> pair.getKey() + " (" + ValueFormats.bytes(pair.getValue()) + ")")
                    .collect(Collectors.joining(", ", "Busiest pairs: ", "")));
        }
    }

    private void phases() {
        List<String> names = run.phaseNames();
        if (names.size() > 1) {
            line(names.stream()
                    .limit(MAX_PHASES)
                    .map(name -> name + " ("
                            + Phrases.time(PhaseView.ofPhase(run, name).nanos()) + ")")
                    .collect(Collectors.joining(", ", "Phases: ", names.size() > MAX_PHASES ? ", ..." : "")));
        }
    }

    private void findings() {
        List<Finding> findings = view.findings();
        line("");
        line(findings.isEmpty() ? "Findings: nothing stands out." : "Findings");
        for (Finding finding : findings) {
            line("  * " + finding.headline() + ".");
            finding.details().forEach(detail -> line("    " + detail));
        }
    }

    private void row(String title, String first, String second, String third) {
        if (title.length() > TITLE_WIDTH) {
            line(title);
            row("", first, second, third);
            return;
        }
        line(("%-" + TITLE_WIDTH + "s %15s %17s %17s").formatted(title, first, second, third));
    }

    private void line(String line) {
        text.append(Phrases.printable(line)).append('\n');
    }
}
