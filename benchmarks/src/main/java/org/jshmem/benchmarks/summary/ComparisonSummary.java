package org.jshmem.benchmarks.summary;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.jshmem.Shmem;
import org.jshmem.benchmarks.Bench;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The last step of benchmarks/compare. */
@Command(
        name = "summary",
        description = "Write the tables and plots for the runs.tsv that benchmarks/compare left in a folder.",
        hidden = true,
        footer = {"%nExample:", "  jshmem bench summary benchmarks/target/comparison"})
public final class ComparisonSummary implements Runnable {
    @Parameters(paramLabel = "DIR", description = "The folder.")
    private Path folder = Path.of("");

    ComparisonSummary() {}

    @Override
    public void run() {
        Shmem.run(shmem -> {
            try {
                if (shmem.myPe() == 0) {
                    write(MeasuredRun.readAll(folder.resolve("runs.tsv")));
                }
            } catch (NoSuchFileException e) {
                Bench.refuse(shmem, e.getFile() + " does not exist. Run benchmarks/compare first.");
            } catch (IllegalArgumentException e) {
                Bench.refuse(shmem, String.valueOf(e.getMessage()));
            }
        });
    }

    private void write(List<MeasuredRun> runs) throws IOException {
        List<ComparisonRow> rows = ComparisonRow.of(runs);
        if (rows.isEmpty()) {
            throw new IllegalArgumentException(folder + " holds no figure for both sides. Run benchmarks/compare.");
        }
        String markdown = ComparisonTables.markdown(rows);
        Files.writeString(folder.resolve("summary.tsv"), ComparisonTables.tsv(rows));
        Files.writeString(folder.resolve("summary.md"), markdown);
        List<ComparisonRow> sizes = rows.stream().filter(ComparisonRow::isSize).toList();
        List<ComparisonRow> others =
                rows.stream().filter(row -> !row.isSize() && !row.isBare()).toList();
        if (!others.isEmpty()) {
            Files.writeString(folder.resolve("speedups.svg"), SpeedupPlot.of(others));
        }
        if (!sizes.isEmpty()) {
            Files.writeString(folder.resolve("sizes.svg"), SizePlot.of(sizes));
        }
        IO.println(markdown + "Tables and plots are in " + folder);
    }
}
