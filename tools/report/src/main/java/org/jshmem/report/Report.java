package org.jshmem.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.ValueFormats;
import org.jshmem.monitoring.profile.AtomicFileWriter;

/**
 * What was made of a run.
 *
 * @param summary text for a terminal; empty if none was asked for
 * @param warnings likewise for a terminal
 */
public record Report(String summary, List<Path> files, List<String> warnings) {
    /** What can be made of a run. */
    public enum ReportFormat {
        SUMMARY,
        HTML,
        CSV,
        PERFETTO
    }

    /**
     * Writes those of the formats for which the run has data into a folder, which it creates if need be.
     *
     * @throws Fault when a file cannot be written
     */
    public static Report write(RecordedRun run, Set<ReportFormat> formats, Path folder) {
        return JavaHeap.orRefuse(run.path(), () -> writeAll(run, formats, folder));
    }

    private static Report writeAll(RecordedRun run, Set<ReportFormat> formats, Path folder) {
        List<Path> files = new ArrayList<>();
        List<String> warnings = new ArrayList<>(run.warnings());
        String name = run.name();
        if (formats.contains(ReportFormat.HTML) && !run.profiles().isEmpty()) {
            files.add(write(folder, name + ".html", out -> HtmlPage.write(run, out)));
        }
        if (formats.contains(ReportFormat.CSV) && !run.profiles().isEmpty()) {
            for (CsvTables table : CsvTables.values()) {
                files.add(write(folder, name + "." + ValueFormats.name(table) + ".csv", out -> table.write(run, out)));
            }
        }
        if (formats.contains(ReportFormat.PERFETTO) && !run.traces().isEmpty()) {
            files.add(write(folder, name + ".perfetto.json", out -> PerfettoExport.write(run, out, warnings)));
        }
        return new Report(
                formats.contains(ReportFormat.SUMMARY) ? TextSummary.of(run) : "",
                files,
                warnings.stream().map(Phrases::printable).toList());
    }

    /** Creates a folder, and refuses one in which no file can be written. */
    public static void prepare(Path folder) {
        try {
            if (Files.exists(folder) && !Files.isDirectory(folder)) {
                throw new IOException("it is a file");
            }
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
            AtomicFileWriter.requireWritable(
                    folder.resolve(".jshmem-" + ProcessHandle.current().pid()));
        } catch (IOException e) {
            throw new Fault(
                    Fault.FaultKind.BAD_INPUT,
                    "Cannot write in the folder " + folder.toAbsolutePath() + ": " + AtomicFileWriter.reason(e)
                            + ". Name another folder.",
                    e);
        }
    }

    private static Path write(Path folder, String name, AtomicFileWriter.Content content) {
        prepare(folder);
        Path path = folder.resolve(name);
        try {
            AtomicFileWriter.write(path, content);
        } catch (IOException e) {
            throw new Fault(
                    Fault.FaultKind.SYSTEM, "Cannot write " + path + ": " + AtomicFileWriter.reason(e) + ".", e);
        }
        return path;
    }
}
