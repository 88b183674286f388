package org.jshmem.launcher.node;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jshmem.bootstrap.job.JvmSettings;
import org.jshmem.launcher.program.Installation;
import org.jshmem.launcher.program.UserProgram;
import org.jshmem.launcher.program.VectorModule;
import org.jshmem.mca.Settings;
import org.jshmem.memheap.ProcessLimits;

/** The command line of a PE's JVM. The user's options win over ours. */
public final class PeCommand {
    /** What Agrona's and Chronicle's buffers, binding and the memory policy need in order to work without warnings. */
    public static final List<String> ACCESS = List.of(
            "--enable-native-access=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow",
            "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
            "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
            "--add-exports=java.base/jdk.internal.ref=ALL-UNNAMED",
            "-Dslf4j.internal.verbosity=ERROR");

    /** The JVM's own warnings would go to stdout, among the program's results. */
    private static final List<String> WARNINGS = List.of("-Xlog:disable", "-Xlog:all=warning,aot*=off,cds*=off:stderr");

    private final NodeLaunch launch;
    private final DescendantProcesses descendants;
    private final ProcessLimits limits = ProcessLimits.current();
    private final Map<UserProgram, String> classPaths = new HashMap<>();
    private final boolean hugePages = JvmTuning.hostHasHugePages();
    private final Settings settings;

    /** Works out what the PEs of one host have in common. */
    PeCommand(NodeLaunch launch, Workspace workspace) throws IOException {
        this.launch = launch;
        descendants = workspace.descendants();
        for (UserProgram program : launch.programs()) {
            List<Path> entries = new ArrayList<>();
            for (Path entry : Installation.classPathWith(program.classPath())) {
                entries.add(workspace.nameForClassPath(entry));
            }
            classPaths.put(program, UserProgram.join(entries));
        }
        Map<String, String> given = new HashMap<>(launch.settings());
        given.keySet().removeIf(name -> !name.startsWith("jvm_"));
        settings = Settings.of(given);
    }

    ProcessBuilder of(NodeLaunch.PeLaunch pe, Redirect input) {
        ProcessBuilder builder = new ProcessBuilder();
        Map<String, String> variables = builder.environment();
        UserEnvironment.restore(variables);
        variables.keySet().removeIf(UserEnvironment::isSameOnAllHosts);
        variables.putAll(pe.environment());
        if (UserEnvironment.localeWasReplaced()) {
            variables.put("LC_ALL", "C.UTF-8");
            // The C locale ignores it, and this one would not.
            variables.remove("LANGUAGE");
        }
        builder.command(words(pe, variables));
        descendants.mark(builder);
        if (Files.isDirectory(launch.directory())) {
            builder.directory(launch.directory().toFile());
        }
        return builder.redirectInput(pe.rank() == 0 ? input : Redirect.from(new File("/dev/null")));
    }

    private List<String> words(NodeLaunch.PeLaunch pe, Map<String, String> variables) {
        UserProgram program = pe.program();
        List<String> given = Stream.concat(program.jvmFlags().stream(), pe.jvmFlags().stream())
                .toList();
        JvmOptions chosen = JvmOptions.of(variables, given);
        JvmOptions inVariables = JvmOptions.of(variables, List.of());
        List<String> words = new ArrayList<>(pe.prefix());
        words.add(Installation.java().toString());
        for (String flag : ACCESS) {
            // Options that name modules add up.
            words.addAll(flag.endsWith("=ALL-UNNAMED") ? List.of(flag) : inVariables.withoutOverridden(List.of(flag)));
        }
        if (!inVariables.hasAny("-Xlog", "-verbose", "-XX:+PrintGC")) {
            words.addAll(WARNINGS);
        }
        int cpus = Runtime.getRuntime().availableProcessors();
        words.addAll(JvmSizes.flags(limits, launch.pes().size(), cpus, chosen));
        if (settings.get(JvmSettings.TUNING)) {
            words.addAll(JvmTuning.flags(launch.pes().size(), cpus, hugePages, chosen));
            words.addAll(JvmTuning.waitFlags(chosen));
            if (VectorModule.isGiven(settings)) {
                words.addAll(JvmTuning.vectorFlags(chosen));
            }
            int pesInJob = Integer.parseInt(variables.getOrDefault("JSHMEM_JOB_SIZE", "1"));
            if (TcpCompilerFlags.usesTcp(pesInJob, launch.pes().size(), launch.settings())) {
                words.addAll(TcpCompilerFlags.flags(chosen));
            }
        }
        boolean vector = VectorModule.isGiven(settings);
        if (vector) {
            words.addAll(VectorModule.flags());
        }
        words.addAll(StartupCache.forPe(vector, chosen.words()));
        words.addAll(given);
        launch.output().ifPresent(folder -> words.addAll(folder.jvmFlags()));
        words.addAll(List.of("-cp", Objects.requireNonNull(classPaths.get(program)), program.mainClass()));
        words.addAll(program.arguments());
        return words;
    }
}
