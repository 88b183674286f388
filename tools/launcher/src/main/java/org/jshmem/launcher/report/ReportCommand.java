package org.jshmem.launcher.report;

import java.io.PrintStream;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Log;
import org.jshmem.report.RecordedRun;
import org.jshmem.report.Report;
import org.jshmem.report.Report.ReportFormat;
import org.jshmem.report.RunFiles;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code jshmem report}. */
@Command(
        name = "report",
        description = "Summarize a monitored run, and write its HTML page, CSV tables and Perfetto trace.",
        footer = {
            "%nExample:",
            "  jshmem run -n 4 -Dmonitoring_filename=heat --sample stencil",
            "  jshmem report heat",
            "%n'jshmem run --profile DIR' does both, and gathers the files from every host."
        })
public final class ReportCommand implements Runnable {
    @Parameters(
            paramLabel = "RUN",
            description = "The run's folder, its monitoring_filename, or any of its files. Default: this folder.")
    private List<Path> paths = List.of(Path.of(""));

    @Option(
            names = {"-o", "--output"},
            paramLabel = "DIR",
            description = "Write into this folder. Default: beside the run's files.")
    private @Nullable Path output;

    @Option(
            names = "--format",
            split = ",",
            paramLabel = "FORM",
            description = "Only these of summary, html, csv and perfetto. Default: all that the run has data for.")
    private @Nullable Set<ReportFormat> formats;

    public ReportCommand() {}

    @Override
    public void run() {
        RunFiles files = RunFiles.find(paths.getFirst());
        // A shell pattern gives hundreds of files of the one run.
        Set<Path> known =
                Set.copyOf(files.files().stream().map(RunFiles.RankFile::path).toList());
        for (Path path : paths) {
            Path name =
                    known.contains(path) ? files.name() : RunFiles.find(path).name();
            if (!name.toAbsolutePath()
                    .normalize()
                    .equals(files.name().toAbsolutePath().normalize())) {
                throw Fault.badInput(files.name() + " and " + name + " are different runs. Name one, with all its files"
                        + " in one folder.");
            }
        }
        RecordedRun run = RecordedRun.read(files);
        if (formats != null) {
            requireData(run, formats);
        }
        Path folder = output != null
                ? output
                : Objects.requireNonNullElse(files.name().getParent(), Path.of(""));
        show(Report.write(run, formats != null ? formats : EnumSet.allOf(ReportFormat.class), folder), System.out);
    }

    static void show(Report report, PrintStream out) {
        report.warnings().forEach(Log::warn);
        out.print(report.summary());
        String gap = report.summary().isEmpty() ? "" : "\n";
        for (Path file : report.files()) {
            out.println(gap + "Wrote " + file);
            gap = "";
        }
    }

    private static void requireData(RecordedRun run, Set<ReportFormat> formats) {
        if (formats.contains(ReportFormat.PERFETTO) && run.traces().isEmpty()) {
            throw Fault.badInput(run.path() + " has no trace to export. Run the program with -Dmonitoring_trace=1.");
        }
        if ((formats.contains(ReportFormat.HTML) || formats.contains(ReportFormat.CSV))
                && run.profiles().isEmpty()) {
            throw Fault.badInput(run.path() + " has no counts, since no PE lived to write its profile."
                    + " '--format perfetto' exports its traces.");
        }
    }
}
