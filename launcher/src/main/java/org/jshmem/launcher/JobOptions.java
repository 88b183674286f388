package org.jshmem.launcher;

import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jshmem.launcher.job.JobRequest;
import org.jshmem.launcher.job.Launcher;
import org.jshmem.launcher.node.OutputFolder;
import org.jshmem.launcher.node.Workspace;
import org.jshmem.launcher.placement.PlacementOptions;
import org.jshmem.launcher.program.UserProgram;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Log;
import org.jshmem.mca.text.TextFile;
import org.jshmem.mca.text.ValueFormats;
import org.jshmem.placement.policies.PlacementRequest;
import org.jshmem.topology.Topology;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that starts a job. */
final class JobOptions {
    /** Finds or compiles the program. */
    @FunctionalInterface
    interface ProgramSource {
        UserProgram prepare(Workspace workspace) throws IOException;
    }

    @Mixin
    private PlacementOptions placement = new PlacementOptions();

    @Mixin
    private SettingOptions settingOptions = new SettingOptions();

    @Option(names = "-J", paramLabel = "FLAG", description = "A flag for every PE's JVM, such as -J-Xmx2g.")
    private List<String> jvmFlags = new ArrayList<>();

    @Option(names = "-x", paramLabel = "NAME[=VALUE]", description = "Give a variable to the PEs on all hosts.")
    private List<String> exports = new ArrayList<>();

    @Option(
            names = {"--tag-output", "-tag-output"},
            description = "Start each line of output with its PE's rank.")
    private boolean tagOutput;

    @Option(
            names = {"--timeout", "-timeout"},
            paramLabel = "TIME",
            description = "After this long (90, 10m), say what each PE is doing and end the job.")
    private String timeout = "0";

    @Option(names = "--max-restarts", paramLabel = "N", description = "Start a failed job again, up to N times.")
    private int maxRestarts;

    SettingOptions settings() {
        return settingOptions;
    }

    boolean dryRun() {
        return placement.dryRun();
    }

    boolean enablesPreview() {
        return jvmFlags.contains("--enable-preview");
    }

    /** Runs the job, or only shows its placement, and returns the exit status. */
    int run(ProgramSource source, Optional<OutputFolder> output) throws IOException, InterruptedException {
        Map<String, String> variables = variables();
        Settings settings = settingOptions.load(variables);
        PlacementRequest request = placement.request(settings, System.getenv());
        Optional<Topology> standIn = placement.sysroot();
        if (standIn.isPresent()) {
            placement.printDryRun(request.place(_ -> standIn.get()), writer(System.out));
            return 0;
        }
        Duration limit = limit();
        List<String> flags = peFlags();
        if (maxRestarts < 0) {
            throw Fault.badInput("Bad value '" + maxRestarts + "' for --max-restarts: expected 0 or more.");
        }
        try (Workspace workspace = Workspace.create()) {
            Launcher launcher = new Launcher(request, settings, workspace, tagOutput);
            if (placement.dryRun()) {
                return launcher.dryRun(placements -> placement.printDryRun(placements, writer(System.out)));
            }
            UserProgram program = source.prepare(workspace);
            return launcher.run(
                    new JobRequest(program, settings, flags, variables, output, limit, maxRestarts),
                    placements -> placement.reportBindings(placements, writer(System.err)));
        }
    }

    private static PrintWriter writer(PrintStream stream) {
        return new PrintWriter(stream, true, stream.charset());
    }

    private List<String> peFlags() {
        for (String flag : jvmFlags) {
            if (!flag.startsWith("-") && !flag.startsWith("@") && !flag.contains("=")) {
                throw Fault.badInput("'" + TextFile.excerpt(flag) + "' is no JVM flag. Keep the dash after -J, and "
                        + "join a flag to its value: -J-Xmx2g, -J--add-modules=jdk.incubator.vector.");
            }
        }
        return Stream.concat(jvmFlags.stream(), settingOptions.jvmFlags().stream())
                .toList();
    }

    private Duration limit() {
        try {
            return ValueFormats.duration(timeout);
        } catch (IllegalArgumentException e) {
            throw Fault.badInput(
                    "Bad value '" + TextFile.excerpt(timeout) + "' for --timeout: " + e.getMessage() + ".");
        }
    }

    private Map<String, String> variables() {
        Map<String, String> variables = new LinkedHashMap<>();
        for (String export : exports) {
            String[] parts = export.split("=", 2);
            String value = parts.length > 1 ? parts[1] : System.getenv(export);
            if (parts[0].isEmpty()) {
                throw Fault.badInput(
                        "Bad value '" + TextFile.excerpt(export) + "' for -x: expected NAME or NAME=VALUE.");
            } else if (value == null) {
                Log.warn("-x " + TextFile.excerpt(export) + ": that variable is not set, so the PEs do not get it.");
            } else {
                variables.put(parts[0], value);
            }
        }
        return variables;
    }
}
