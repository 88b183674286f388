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
import org.jshmem.launcher.program.Installation;
import org.jshmem.launcher.program.UserProgram;
import org.jshmem.mca.Settings;

/** The command line of a PE's JVM. The user's options win over ours. */
public final class PeCommand {
    private final NodeLaunch launch;
    private final DescendantProcesses descendants;
    private final Map<UserProgram, String> classPaths = new HashMap<>();
    private final PeJvmFlags defaults;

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
        defaults = new PeJvmFlags(
                Settings.of(given), launch.pes().size(), Runtime.getRuntime().availableProcessors());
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
        words.addAll(defaults.flags(inVariables, chosen));
        words.addAll(defaults.cacheFlags(chosen));
        words.addAll(given);
        launch.output().ifPresent(folder -> words.addAll(folder.jvmFlags()));
        words.addAll(List.of("-cp", Objects.requireNonNull(classPaths.get(program)), program.mainClass()));
        words.addAll(program.arguments());
        return words;
    }
}
