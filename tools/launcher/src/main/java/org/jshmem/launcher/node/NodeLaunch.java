package org.jshmem.launcher.node;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jshmem.launcher.program.UserProgram;

/**
 * All that one host needs to start its PEs.
 *
 * @param directory the PEs' working folder, where the host has it
 * @param settings every setting that the user gave on the launcher's host, wherever it came from
 */
public record NodeLaunch(
        Path directory, Map<String, String> settings, Optional<OutputFolder> output, List<PeLaunch> pes) {

    /**
     * One PE's JVM.
     *
     * @param prefix the words before {@code java}
     * @param environment what it gets besides its host's variables
     */
    public record PeLaunch(
            int rank,
            UserProgram program,
            List<String> prefix,
            List<String> jvmFlags,
            Map<String, String> environment) {}

    /** The programs of these PEs, each once. */
    public List<UserProgram> programs() {
        return pes.stream().map(PeLaunch::program).distinct().toList();
    }

    /** The entries of their class paths, each once. */
    public List<Path> classPathEntries() {
        return programs().stream()
                .flatMap(program -> program.classPath().stream())
                .distinct()
                .toList();
    }
}
