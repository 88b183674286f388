package org.jshmem.report;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jshmem.mca.text.ValueFormats;
import org.jshmem.monitoring.profile.OperationKind;
import org.jshmem.monitoring.profile.PowerOfTwoHistogram;
import org.jshmem.monitoring.profile.WaitKind;
import org.jshmem.report.PhaseView.PeShare;

/** A run in about twenty lines of text, however many PEs it has. */
final class TextSummary {
    private static final int MAX_PAIRS = 3;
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
            summary.pairs();
            summary.phases();
            summary.findings();
        }
        return summary.text.toString();
    }

    private void heading() {
        line(run.title() + ": " + Phrases.counted(run.size(), "PE") + " on "
                + Phrases.counted(run.distinctHosts().size(), "host")
                + (run.profiles().isEmpty() ? ", with traces but no counts" : ", " + Phrases.time(view.nanos())));
    }

    private void traffic() {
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
        row("Waiting, per PE", "mean", "least", "most");
        for (WaitKind wait : WaitKind.values()) {
            List<PeShare> sorted = view.parts().stream()
                    .sorted(Comparator.comparingLong(part -> nanosIn(part, wait)))
                    .toList();
            long total = sorted.stream().mapToLong(part -> nanosIn(part, wait)).sum();
            if (total > 0) {
                row(
                        "  " + wait.label(),
                        Phrases.time(total / sorted.size()) + " (" + Phrases.percent(total, view.peNanos()) + ")",
                        timeAndPe(sorted.getFirst(), wait),
                        timeAndPe(sorted.getLast(), wait));
            }
        }
    }

    private static long nanosIn(PeShare part, WaitKind wait) {
        return part.phase().waitsIn(wait).sum();
    }

    private static String timeAndPe(PeShare part, WaitKind wait) {
        return Phrases.time(nanosIn(part, wait)) + " (PE " + part.rank() + ")";
    }

    private void pairs() {
        Map<String, Long> bytes = new LinkedHashMap<>();
        view.links().stream()
                .filter(link -> link.operation().isOneSided())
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
            line("    " + finding.detail());
        }
    }

    private void row(String title, String first, String second, String third) {
        line("%-32s %15s %17s %17s".formatted(title, first, second, third));
    }

    private void line(String line) {
        text.append(Phrases.printable(line)).append('\n');
    }
}
