package org.jshmem.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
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
        Map<Path, AtomicFileWriter.Content> contents = new LinkedHashMap<>();
        if (!run.profiles().isEmpty()) {
            contents.put(pageOf(folder, name), out -> HtmlPage.write(run, out));
            for (CsvTables table : CsvTables.values()) {
                contents.put(tableOf(folder, name, table), out -> table.write(run, out));
            }
        }
        if (!run.traces().isEmpty()) {
            contents.put(timelineOf(folder, name), out -> PerfettoExport.write(run, out, warnings));
        }
        for (Path path : paths(folder, name, formats)) {
            AtomicFileWriter.Content content = contents.get(path);
            if (content != null) {
                files.add(write(folder, path, content));
            } else if (Files.exists(path)) {
                warnings.add(path + " was not made now, since the run has no data for it. It may show an earlier run.");
            }
        }
        return new Report(
                formats.contains(ReportFormat.SUMMARY) ? TextSummary.of(run) : "",
                files,
                warnings.stream().map(Phrases::printable).toList());
    }

    /**
     * Moves a run's files and reports from a folder to another, in place of the run that is there. It does nothing if
     * there is none to move.
     */
    public static void moveRun(String name, Path from, Path to) {
        List<Path> files = existingFiles(from, name);
        if (files.isEmpty()) {
            return;
        }
        prepare(to);
        try {
            for (Path replaced : existingFiles(to, name)) {
                Files.delete(replaced);
            }
            for (Path file : files) {
                Files.move(file, to.resolve(file.getFileName()));
            }
        } catch (IOException e) {
            throw new Fault(
                    Fault.FaultKind.BAD_INPUT,
                    "Cannot move the earlier run from " + from + " to " + to + ": " + AtomicFileWriter.reason(e)
                            + ". Name another folder.",
                    e);
        }
    }

    private static List<Path> existingFiles(Path folder, String name) {
        return Stream.concat(
                        paths(folder, name, EnumSet.allOf(ReportFormat.class)).stream()
                                .filter(Files::isRegularFile),
                        RunFiles.named(folder, name).files().stream().map(RunFiles.RankFile::path))
                .toList();
    }

    private static List<Path> paths(Path folder, String name, Set<ReportFormat> formats) {
        return formats.stream()
                .sorted()
                .flatMap(format -> switch (format) {
                    case SUMMARY -> Stream.<Path>empty();
                    case HTML -> Stream.of(pageOf(folder, name));
                    case CSV -> Stream.of(CsvTables.values()).map(table -> tableOf(folder, name, table));
                    case PERFETTO -> Stream.of(timelineOf(folder, name));
                })
                .toList();
    }

    private static Path pageOf(Path folder, String name) {
        return folder.resolve(name + ".html");
    }

    private static Path tableOf(Path folder, String name, CsvTables table) {
        return folder.resolve(name + "." + ValueFormats.name(table) + ".csv");
    }

    private static Path timelineOf(Path folder, String name) {
        return folder.resolve(name + ".perfetto.json");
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

    private static Path write(Path folder, Path path, AtomicFileWriter.Content content) {
        prepare(folder);
        try {
            AtomicFileWriter.write(path, content);
        } catch (IOException e) {
            throw new Fault(
                    Fault.FaultKind.SYSTEM, "Cannot write " + path + ": " + AtomicFileWriter.reason(e) + ".", e);
        }
        return path;
    }
}
