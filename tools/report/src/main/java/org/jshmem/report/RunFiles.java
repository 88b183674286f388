package org.jshmem.report;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.files.SharedFolders;
import org.jshmem.mca.text.Spelling;
import org.jshmem.monitoring.profile.FileKind;

/**
 * The files that share one NAME in a folder.
 *
 * @param name the path that ends in NAME
 */
public record RunFiles(Path name, List<RankFile> files) {
    private static final Pattern FILE_NAME = Pattern.compile("(?s)(.+)\\.(0|[1-9]\\d{0,8})\\.([a-z]+)");

    /** One PE's file. */
    public record RankFile(Path path, String name, int rank, FileKind kind) {}

    /** Finds a run, given its folder, its NAME, or any of its files. */
    public static RunFiles find(Path given) {
        Path folder = given.getParent() == null ? Path.of("") : given.getParent();
        String last = String.valueOf(given.getFileName());
        if (!list(given).isEmpty()) {
            return only(given);
        }
        String name =
                Files.isRegularFile(given) ? parse(given).map(RankFile::name).orElse(last) : last;
        RunFiles run = named(folder, name);
        if (run.files.isEmpty()) {
            throw Fault.badInput(
                    "There is no profile or trace at " + (given.toString().isEmpty() ? "." : given) + "."
                            + (Files.isDirectory(given) ? "" : Spelling.suggest(name, names(list(folder))))
                            + " Name the folder of 'jshmem run --profile', or a run's monitoring_filename.");
        }
        return run;
    }

    /** The files of one NAME, of which there may be none. */
    public static RunFiles named(Path folder, String name) {
        return new RunFiles(
                folder.resolve(name),
                list(folder).stream().filter(file -> file.name().equals(name)).toList());
    }

    List<RankFile> ofKind(FileKind kind) {
        return files.stream().filter(file -> file.kind() == kind).toList();
    }

    private static RunFiles only(Path folder) {
        List<RankFile> files = list(folder);
        TreeSet<String> names = names(files);
        if (names.size() > 1) {
            throw Fault.badInput(folder + " holds several runs: " + String.join(", ", names) + ". Name one, such as "
                    + folder.resolve(names.first()) + ".");
        }
        return new RunFiles(folder.resolve(names.first()), files);
    }

    private static TreeSet<String> names(List<RankFile> files) {
        return new TreeSet<>(files.stream().map(RankFile::name).toList());
    }

    private static List<RankFile> list(Path folder) {
        List<RankFile> files = new ArrayList<>();
        // PEs on other hosts may have only just made it.
        SharedFolders.refresh(folder);
        if (!Files.isDirectory(folder)) {
            return files;
        }
        try (Stream<Path> entries = Files.list(folder)) {
            entries.filter(Files::isRegularFile).forEach(path -> parse(path).ifPresent(files::add));
        } catch (IOException | UncheckedIOException e) {
            throw new Fault(Fault.FaultKind.BAD_INPUT, "Cannot list the folder " + folder + ". Make it readable.", e);
        }
        files.sort(Comparator.comparingInt(RankFile::rank));
        return files;
    }

    private static Optional<RankFile> parse(Path path) {
        Matcher match = FILE_NAME.matcher(String.valueOf(path.getFileName()));
        if (!match.matches()) {
            return Optional.empty();
        }
        return Stream.of(FileKind.values())
                .filter(kind -> kind.extension().equals(match.group(3)))
                .map(kind -> new RankFile(path, match.group(1), Integer.parseInt(match.group(2)), kind))
                .findFirst();
    }
}
