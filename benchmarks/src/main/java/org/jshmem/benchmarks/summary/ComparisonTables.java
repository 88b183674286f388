package org.jshmem.benchmarks.summary;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.IntSummaryStatistics;
import java.util.List;

/** The comparison as text. */
final class ComparisonTables {
    static final List<String> TRANSPORTS = List.of("shm", "tcp");

    private ComparisonTables() {}

    static String tsv(List<ComparisonRow> rows) {
        StringBuilder text =
                new StringBuilder("section\ttransport\tname\tunit\tjshmem\trival\trival_name\tspeedup\truns\n");
        for (ComparisonRow row : rows) {
            MeasuredRun ours = row.ours();
            text.append(String.join(
                    "\t",
                    ours.section(),
                    ours.transport(),
                    ours.name(),
                    ours.unit(),
                    number(ours.value()),
                    number(row.rival().value()),
                    row.rival().system(),
                    number(row.speedup()),
                    row.runs() + "\n"));
        }
        return text.toString();
    }

    static String markdown(List<ComparisonRow> rows) {
        StringBuilder text = new StringBuilder();
        for (List<ComparisonRow> section :
                ComparisonRow.group(rows, row -> row.ours().section())) {
            IntSummaryStatistics runs =
                    section.stream().mapToInt(ComparisonRow::runs).summaryStatistics();
            text.append("### " + section.getFirst().ours().section() + "\n\n")
                    .append("Runs per median: " + runs.getMin())
                    .append(runs.getMax() > runs.getMin() ? " to " + runs.getMax() + ".\n\n" : ".\n\n")
                    .append("| | unit | shm: JSHMEM | %1$s | speed-up | TCP: JSHMEM | %1$s | speed-up |\n"
                            .formatted(rivalOf(section)))
                    .append("|---|---|--:|--:|--:|--:|--:|--:|\n");
            for (List<ComparisonRow> line :
                    ComparisonRow.group(section, row -> row.ours().name())) {
                text.append("| " + line.getFirst().ours().name() + " | "
                        + line.getFirst().ours().unit() + " |");
                for (String transport : TRANSPORTS) {
                    text.append(line.stream()
                            .filter(row -> row.ours().transport().equals(transport))
                            .map(ComparisonTables::cells)
                            .findFirst()
                            .orElse(" | | |"));
                }
                text.append('\n');
            }
            text.append('\n');
        }
        return text.toString();
    }

    /** Two significant digits, which is as many as the runs agree on. */
    static String number(double value) {
        return BigDecimal.valueOf(value)
                .round(new MathContext(2))
                .stripTrailingZeros()
                .toPlainString();
    }

    /** Without its version, since each row takes the best of several. */
    private static String rivalOf(List<ComparisonRow> section) {
        return section.getFirst().rival().system().replaceFirst(" \\d.*", "");
    }

    private static String cells(ComparisonRow row) {
        return " " + number(row.ours().value()) + " | " + number(row.rival().value()) + " | " + number(row.speedup())
                + "x |";
    }
}
