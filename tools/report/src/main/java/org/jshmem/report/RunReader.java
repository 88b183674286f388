package org.jshmem.report;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.TextFile;
import org.jshmem.monitoring.profile.FileKind;
import org.jshmem.monitoring.profile.FileOrigin;
import org.jshmem.monitoring.profile.Profile;
import org.jshmem.monitoring.profile.ProfileReader;
import org.jshmem.monitoring.profile.ProfileReader.Contents;
import org.jshmem.monitoring.trace.TraceFile;
import org.jshmem.report.RunFiles.RankFile;

/** Reads what it can of a run, and notes what it cannot. */
final class RunReader {
    /** Of each kind of warning that concerns one file. */
    private static final int MAX_FILE_WARNINGS = 5;

    private final RunFiles files;
    private final List<String> warnings = new ArrayList<>();

    RunReader(RunFiles files) {
        this.files = files;
    }

    RecordedRun read() {
        Map<FileOrigin, Contents> contents =
                readAll(FileKind.PROFILE, ProfileReader::read, c -> c.profile().origin());
        Map<FileOrigin, TraceFile> traced = readAll(FileKind.TRACE, TraceFile::open, TraceFile::origin);
        FileOrigin latest = Stream.concat(contents.keySet().stream(), traced.keySet().stream())
                .max(Comparator.comparingLong(FileOrigin::startMicros))
                .orElseThrow(this::nothingReadable);
        keepOnly(latest, contents.keySet(), FileKind.PROFILE);
        keepOnly(latest, traced.keySet(), FileKind.TRACE);

        List<Profile> profiles =
                contents.values().stream().map(Contents::profile).toList();
        noteMissing(latest.size(), contents.keySet(), "profile", FileKind.PROFILE);
        if (!traced.isEmpty()) {
            noteMissing(latest.size(), traced.keySet(), "trace", FileKind.TRACE);
        }
        checkOpenMpiFiles(List.copyOf(contents.values()));
        if (!profiles.stream().allMatch(Profile::finished)) {
            boolean lastWaitsTimed = profiles.stream().allMatch(each -> each.finished() || each.earlyEnd() != null);
            warnings.add("The job ended early, and the counts go only as far as that."
                    + (lastWaitsTimed ? "" : " The times may leave out the wait that a PE was in."));
        }
        long start = Stream.concat(contents.keySet().stream(), traced.keySet().stream())
                .mapToLong(FileOrigin::startMicros)
                .min()
                .orElseThrow();
        List<TraceFile> traces = List.copyOf(traced.values());
        return new RecordedRun(
                files.name(),
                start,
                hosts(latest.size(), profiles, traces),
                profiles,
                traces,
                UnfinishedJob.of(latest.size(), profiles, traces),
                warnings);
    }

    private <T> Map<FileOrigin, T> readAll(FileKind kind, Function<Path, T> reader, Function<T, FileOrigin> originOf) {
        Map<FileOrigin, T> read = new LinkedHashMap<>();
        List<String> problems = new ArrayList<>();
        for (RankFile file : files.ofKind(kind)) {
            try {
                T value = reader.apply(file.path());
                FileOrigin origin = originOf.apply(value);
                if (origin.rank() == file.rank()) {
                    read.put(origin, value);
                } else {
                    problems.add(
                            file.path() + " was written by PE " + origin.rank() + ", not by PE " + file.rank() + ".");
                }
            } catch (Fault fault) {
                problems.add(fault.getMessage());
            }
        }
        addSome(problems);
        return read;
    }

    private Fault nothingReadable() {
        return Fault.badInput(
                warnings.isEmpty()
                        ? "There are only .prof files at " + files.name() + ". The report needs the .jprof files that"
                                + " the PEs wrote beside them: copy those too."
                        : "No file of " + files.name() + " can be read. " + warnings.getFirst());
    }

    private void keepOnly(FileOrigin latest, Set<FileOrigin> origins, FileKind kind) {
        List<FileOrigin> stale = origins.stream()
                .filter(origin -> origin.job() != latest.job() || origin.size() != latest.size())
                .toList();
        if (!stale.isEmpty()) {
            stale.forEach(origins::remove);
            warnings.add("Left out, as from an earlier run: the ." + kind.extension() + " of "
                    + Phrases.pes(stale.stream().mapToInt(FileOrigin::rank)) + ".");
        }
    }

    private void noteMissing(int size, Set<FileOrigin> present, String what, FileKind kind) {
        Set<Integer> ranks = present.stream().map(FileOrigin::rank).collect(Collectors.toSet());
        int[] missing =
                IntStream.range(0, size).filter(rank -> !ranks.contains(rank)).toArray();
        if (missing.length > 0) {
            warnings.add("There is no whole " + what + " of " + Phrases.pes(IntStream.of(missing)) + " ("
                    + kind.of(files.name(), missing[0]).getFileName() + (missing.length > 1 ? " and so on" : "")
                    + "). The report covers the rest.");
        }
    }

    /** The report does not need these, but the user's scripts do. */
    private void checkOpenMpiFiles(List<Contents> contents) {
        List<String> problems = new ArrayList<>();
        for (Contents each : contents) {
            int rank = each.profile().origin().rank();
            Path path = FileKind.OPEN_MPI.of(files.name(), rank);
            if (!isWhole(path, each.openMpiLines())) {
                problems.add(path + " is " + (Files.exists(path) ? "cut short or damaged" : "missing")
                        + ". The report has PE " + rank + "'s counts from its .jprof file.");
            }
        }
        addSome(problems);
    }

    private static boolean isWhole(Path path, long expectedLines) {
        try {
            AtomicLong lines = new AtomicLong();
            AtomicReference<String> last = new AtomicReference<>("");
            TextFile.scan(path, "profile", ProfileReader.MAX_BYTES, line -> {
                lines.incrementAndGet();
                last.set(line.text());
            });
            return lines.get() >= expectedLines && String.valueOf(last.get()).matches("(?i).*(sent|COLLECTIVES)");
        } catch (Fault fault) {
            return false;
        }
    }

    private void addSome(List<String> problems) {
        problems.stream().limit(MAX_FILE_WARNINGS).forEach(warnings::add);
        if (problems.size() > MAX_FILE_WARNINGS) {
            warnings.add("Other files with such problems: " + (problems.size() - MAX_FILE_WARNINGS) + ".");
        }
    }

    private static List<String> hosts(int size, List<Profile> profiles, List<TraceFile> traces) {
        if (!profiles.isEmpty()) {
            return profiles.getFirst().hosts();
        }
        String[] hosts = new String[size];
        Arrays.fill(hosts, "unknown");
        traces.forEach(trace -> hosts[trace.origin().rank()] = trace.host());
        return List.of(hosts);
    }
}
