package org.jshmem.launcher;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jshmem.launcher.node.JvmOptions;
import org.jshmem.launcher.node.PeJvmFlags;
import org.jshmem.launcher.node.UserEnvironment;
import org.jshmem.launcher.program.Installation;
import org.jshmem.launcher.program.UserProgram;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.TextFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "jvm-options",
        description = "Print an argument file that gives a JVM under another starter what 'run' gives a PE.",
        sortOptions = false,
        footer = {
            "%nExample:",
            "  jshmem jvm-options --pes-per-host 8 -cp app.jar > pe.options",
            "  srun --mpi=pmi2 --ntasks-per-node=8 java @pe.options Main"
        })
final class JvmOptionsCommand implements Runnable {
    @Option(
            names = "--pes-per-host",
            paramLabel = "N",
            description = "How many PEs share a host or a pod (default: Slurm's tasks per node, or one for each CPU).")
    private @Nullable Integer pesPerHost;

    @Option(names = "--cpus", paramLabel = "N", description = "How many CPUs they share (default: as many as here).")
    private int cpus = Runtime.getRuntime().availableProcessors();

    @Option(
            names = {"-cp", "--class-path"},
            paramLabel = "PATH",
            description = "The program's classes. The file then has the whole class path, and the start-up cache.")
    private @Nullable String classPath;

    @Option(
            names = "-J",
            paramLabel = "FLAG",
            description = "A JVM flag, such as -J-Xmx4g, to which the defaults yield.")
    private List<String> jvmFlags = new ArrayList<>();

    @Mixin
    private SettingOptions settings = new SettingOptions();

    @Override
    public void run() {
        String tasks = System.getenv().getOrDefault("SLURM_NTASKS_PER_NODE", "");
        int pes = pesPerHost != null ? pesPerHost : tasks.matches("[1-9]\\d{0,5}") ? Integer.parseInt(tasks) : cpus;
        if (pes < 1 || cpus < 1) {
            throw Fault.badInput("--pes-per-host and --cpus must be at least 1.");
        }
        List<String> given =
                Stream.concat(jvmFlags.stream(), settings.jvmFlags().stream()).toList();
        for (String flag : given) {
            if (!flag.startsWith("-")) {
                throw Fault.badInput("'" + TextFile.excerpt(flag) + "' cannot stand in an argument file."
                        + " Give -J a flag with its dash, as in -J-Xmx4g.");
            }
        }
        JvmOptions chosen = JvmOptions.of(UserEnvironment.get(), given);
        PeJvmFlags defaults = new PeJvmFlags(settings.load(), pes, cpus);
        List<String> words = new ArrayList<>(defaults.flags(JvmOptions.of(UserEnvironment.get(), List.of()), chosen));
        if (classPath != null) {
            words.addAll(defaults.cacheFlags(chosen));
            words.add("--class-path="
                    + UserProgram.join(Installation.classPathWith(UserProgram.parseClassPath(classPath))));
        }
        words.addAll(given);
        System.out.println("# For 'java @FILE'. PEs per host: " + pes + ". CPUs per host: " + cpus + ".");
        words.forEach(word -> System.out.println(quote(word)));
    }

    /** As {@code java} reads an argument file, where a space ends a word and {@code #} starts a comment. */
    private static String quote(String word) {
        if (word.matches("[^\\s#\"'\\\\]+")) {
            return word;
        }
        return '"'
                + word.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + '"';
    }
}
