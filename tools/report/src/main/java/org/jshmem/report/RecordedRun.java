package org.jshmem.report;

import java.nio.file.Path;
import java.util.List;
import org.jshmem.monitoring.profile.PhaseProfile;
import org.jshmem.monitoring.profile.Profile;
import org.jshmem.monitoring.trace.TraceFile;
import org.jspecify.annotations.Nullable;

/**
 * All that could be read of one run.
 *
 * @param path ends in the run's NAME
 * @param hosts every PE's host, by rank
 * @param profiles by rank, without those that are missing
 * @param traces likewise
 * @param unfinished null if the job finished
 * @param warnings what is missing or was left out
 */
public record RecordedRun(
        Path path,
        long startMicros,
        List<String> hosts,
        List<Profile> profiles,
        List<TraceFile> traces,
        @Nullable UnfinishedJob unfinished,
        List<String> warnings) {
    /** The NAME of the files that {@code jshmem run --profile} gathers. */
    public static final String USUAL_NAME = "profile";

    /**
     * Reads the latest run among the files.
     *
     * @throws org.jshmem.mca.errors.Fault only if nothing can be read, or the counts do not fit the Java heap
     */
    public static RecordedRun read(RunFiles files) {
        return JavaHeap.orRefuse(files.name(), () -> new RunReader(files).read());
    }

    public String name() {
        return String.valueOf(path.getFileName());
    }

    /** What people know the run by: its folder, if the files have the name that {@code --profile} gives. */
    String title() {
        Path folder = path.toAbsolutePath().normalize().getParent();
        return name().equals(USUAL_NAME) && folder != null && folder.getFileName() != null
                ? folder.getFileName().toString()
                : name();
    }

    public int size() {
        return hosts.size();
    }

    List<String> distinctHosts() {
        return hosts.stream().distinct().toList();
    }

    /** In the order of their first use. */
    List<String> phaseNames() {
        return profiles.stream()
                .flatMap(profile -> profile.phases().stream())
                .map(PhaseProfile::name)
                .distinct()
                .toList();
    }
}
