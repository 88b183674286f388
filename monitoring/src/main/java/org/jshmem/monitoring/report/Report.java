package org.jshmem.monitoring.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jshmem.mca.Fault;
import org.jshmem.mca.Values;
import org.jshmem.monitoring.profile.WholeFile;

/**
 * What was made of a run.
 *
 * @param summary text for a terminal; empty if none was asked for
 * @param warnings likewise for a terminal
 */
public record Report(String summary, List<Path> files, List<String> warnings) {
    /** What can be made of a run. */
    public enum Format {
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
    public static Report write(Run run, Set<Format> formats, Path folder) {
        return JavaHeap.orRefuse(run.path(), () -> writeAll(run, formats, folder));
    }

    private static Report writeAll(Run run, Set<Format> formats, Path folder) {
        List<Path> files = new ArrayList<>();
        List<String> warnings = new ArrayList<>(run.warnings());
        String name = run.name();
        if (formats.contains(Format.HTML) && !run.profiles().isEmpty()) {
            files.add(write(folder, name + ".html", out -> Page.write(run, out)));
        }
        if (formats.contains(Format.CSV) && !run.profiles().isEmpty()) {
            for (Table table : Table.values()) {
                files.add(write(folder, name + "." + Values.name(table) + ".csv", out -> table.write(run, out)));
            }
        }
        if (formats.contains(Format.PERFETTO) && !run.traces().isEmpty()) {
            files.add(write(folder, name + ".perfetto.json", out -> Perfetto.write(run, out, warnings)));
        }
        return new Report(
                formats.contains(Format.SUMMARY) ? Summary.of(run) : "",
                files,
                warnings.stream().map(Words::printable).toList());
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
            WholeFile.probe(folder.resolve(".jshmem-" + ProcessHandle.current().pid()));
        } catch (IOException e) {
            throw new Fault(
                    Fault.Kind.BAD_INPUT,
                    "Cannot write in the folder " + folder.toAbsolutePath() + ": " + WholeFile.reason(e)
                            + ". Name another folder.",
                    e);
        }
    }

    private static Path write(Path folder, String name, WholeFile.Content content) {
        prepare(folder);
        Path path = folder.resolve(name);
        try {
            WholeFile.write(path, content);
        } catch (IOException e) {
            throw new Fault(Fault.Kind.SYSTEM, "Cannot write " + path + ": " + WholeFile.reason(e) + ".", e);
        }
        return path;
    }
}
