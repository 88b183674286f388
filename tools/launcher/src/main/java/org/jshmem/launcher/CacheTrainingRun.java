package org.jshmem.launcher;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.launcher.node.StartupCache;
import org.jshmem.launcher.program.Installation;
import org.jshmem.launcher.program.SourceCompiler;

/** A typical use of the launcher, for {@link PrepareCommand} to record. */
final class CacheTrainingRun {
    /** How the names of the PEs' records start. */
    static final String PE_RECORD = "record-";

    /** How the names of the PEs' lists of classes start. */
    static final String PE_CLASS_LIST = "list-";

    private static final String SOURCE = """
            import org.jshmem.*;

            void main() {
                Shmem.run(shmem -> {
                    for (int i = 0; i < shmem.nPes(); i++) IO.println("PE " + i + List.of(shmem.mallocLong(1)));
                });
            }
            """;

    private CacheTrainingRun() {}

    /** Takes a folder to work in. */
    static void main(String[] args) throws IOException {
        Path folder = Path.of(args[0]);
        new SourceCompiler(Files.writeString(folder.resolve("App.java"), SOURCE), List.of())
                .compile(folder.resolve("classes"), false, List.of());

        int status = runPes(StartupCache.listing(folder.resolve(PE_CLASS_LIST + "%p")), true);
        System.exit(status != 0 ? status : runPes(StartupCache.recording(folder.resolve(PE_RECORD + "%p")), false));
    }

    /** Runs three PEs, so that two of them use both transports. */
    private static int runPes(List<String> jvmFlags, boolean vector) {
        List<String> words = new ArrayList<>(List.of("run", "-n", "3", "-Dspml_shm_group_size=2"));
        words.add("-Djvm_vector=" + vector);
        words.add("-Dloops_compile=" + (vector ? "always" : "never"));
        jvmFlags.forEach(flag -> words.add("-J" + flag));
        words.addAll(List.of("-cp", "" + Installation.launcher(), TrainingPe.class.getName()));
        return Jshmem.execute(words.toArray(String[]::new));
    }
}
