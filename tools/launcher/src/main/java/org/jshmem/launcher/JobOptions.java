package org.jshmem.launcher;

import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jshmem.launcher.job.DebugRequest;
import org.jshmem.launcher.job.JobProgram;
import org.jshmem.launcher.job.JobRequest;
import org.jshmem.launcher.job.Launcher;
import org.jshmem.launcher.node.OutputFolder;
import org.jshmem.launcher.node.Workspace;
import org.jshmem.launcher.placement.PlacementOptions;
import org.jshmem.launcher.remote.RemoteNode;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.TextFile;
import org.jshmem.mca.text.ValueFormats;
import org.jshmem.placement.policies.PlacementRequest;
import org.jshmem.topology.PlacementSettings;
import org.jshmem.topology.Topology;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that starts a job. */
final class JobOptions {
    /** Finds or compiles the job's programs. */
    @FunctionalInterface
    interface ProgramSource {
        /** Takes the JVM flags and the variables that all PEs get. */
        List<JobProgram> prepare(Workspace workspace, List<String> jvmFlags, Map<String, String> variables)
                throws IOException;
    }

    @Mixin
    private PlacementOptions placement = new PlacementOptions();

    @Mixin
    private PeOptions peOptions = new PeOptions();

    @Option(
            names = {"--tag-output", "-tag-output"},
            description = "Start each line of output with its PE's rank.")
    private boolean tagOutput;

    @Option(
            names = {"--output-filename", "-output-filename"},
            paramLabel = "DIR",
            description = "Also write each PE's output to DIR/1/rank.N/stdout and stderr.")
    private @Nullable Path outputCopies;

    @Option(
            names = {"--timeout", "-timeout"},
            paramLabel = "TIME",
            description = "After this long (90, 10m), say what each PE is doing and end the job.")
    private String timeout = "0";

    @Mixin
    private RestartOptions restarts = new RestartOptions();

    @Option(
            names = "--debug",
            paramLabel = "PE[:PORT]",
            description = "That PE waits for a Java debugger, by default on port 5005. All time limits are off.")
    private @Nullable String debug;

    private boolean severalPrograms;

    SettingOptions settings() {
        return peOptions.settings();
    }

    boolean dryRun() {
        return placement.dryRun();
    }

    /** Makes room for the PEs of one more program, and returns the first of their ranks. */
    int addProgram(int pes) {
        severalPrograms = true;
        return placement.addPes(pes);
    }

    /** Runs the job, or only shows its placement, and returns the exit status. */
    int run(ProgramSource source, Optional<OutputFolder> output) throws IOException, InterruptedException {
        Optional<DebugRequest> debugged = Optional.ofNullable(debug).map(DebugRequest::parse);
        Duration limit = limit();
        if (debugged.isPresent()) {
            DebugRequest.TIME_LIMITS.forEach(name -> settings().set(name, "0"));
            limit = Duration.ZERO;
        }
        Map<String, String> variables = peOptions.variables();
        Settings settings = settings().load(variables);
        PlacementRequest request = placement.request(forPlacement(settings), System.getenv());
        restarts.check(placement.hasRankfile(), severalPrograms);
        Optional<Topology> sysroot = placement.sysroot();
        if (sysroot.isPresent()) {
            placement.printDryRun(request.place(_ -> sysroot.get()), writer(System.out));
            return 0;
        }
        List<String> flags = peOptions.jvmFlags();
        try (Workspace workspace = Workspace.create()) {
            Launcher launcher = new Launcher(request, settings, workspace, tagOutput);
            if (placement.dryRun()) {
                return launcher.dryRun(
                        restarts.minPes(), placements -> placement.printDryRun(placements, writer(System.out)));
            }
            JobRequest job = new JobRequest(
                    source.prepare(workspace, flags, variables),
                    settings,
                    output,
                    Optional.ofNullable(outputCopies),
                    debugged,
                    limit,
                    restarts.maxRestarts(),
                    restarts.minPes());
            return launcher.run(job, placements -> placement.reportBindings(placements, writer(System.err)));
        }
    }

    /** Pretend hosts would all bind their PEs to the same first cores. */
    private static Settings forPlacement(Settings settings) {
        return RemoteNode.hostsArePretend(settings) && !settings.isSet(PlacementSettings.BINDING)
                ? settings.with(Map.of(PlacementSettings.BINDING.name(), "none"), "plm=local")
                : settings;
    }

    private static PrintWriter writer(PrintStream stream) {
        return new PrintWriter(stream, true, stream.charset());
    }

    private Duration limit() {
        try {
            return ValueFormats.duration(timeout);
        } catch (IllegalArgumentException e) {
            throw Fault.badInput(
                    "Bad value '" + TextFile.excerpt(timeout) + "' for --timeout: " + e.getMessage() + ".");
        }
    }
}
