package org.jshmem.launcher.job;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jshmem.bootstrap.hub.Hub;
import org.jshmem.launcher.node.JvmOptions;
import org.jshmem.launcher.node.NodeLaunch;
import org.jshmem.launcher.node.OutputFolder;
import org.jshmem.launcher.node.PeLocale;
import org.jshmem.launcher.node.UserEnvironment;
import org.jshmem.mca.Setting;
import org.jshmem.mca.Settings;
import org.jshmem.memheap.ProcessLimits;
import org.jshmem.placement.policies.JvmBinding;
import org.jshmem.placement.policies.Placement;

/**
 * All that the user asked of a job.
 *
 * @param programs by rank
 * @param outputCopies the folder of {@code --output-filename}
 * @param timeout for all attempts together; zero is none
 * @param minPes if present, the job goes on without lost hosts while it has this many PEs
 */
public record JobRequest(
        List<JobProgram> programs,
        Settings settings,
        Optional<OutputFolder> output,
        Optional<Path> outputCopies,
        Optional<DebugRequest> debug,
        Duration timeout,
        int maxRestarts,
        OptionalInt minPes) {

    /** One host's share of a job in which no heap file may be larger than given. */
    NodeLaunch launch(List<Placement> placements, Hub hub, long heapFileBytes) {
        Map<String, String> given = new HashMap<>();
        for (Setting<?> setting : settings.all()) {
            if (settings.isSet(setting)) {
                given.put(setting.name(), settings.text(setting));
            }
        }
        Map<String, String> inherited = UserEnvironment.forAllHosts();
        List<NodeLaunch.PeLaunch> pes = new ArrayList<>();
        for (Placement pe : placements) {
            JobProgram program = programOf(pe.rank());
            Map<String, String> environment = new HashMap<>(inherited);
            environment.putAll(program.variables());
            ProcessLimits.poolSetting(settings, heapFileBytes)
                    .forEach((name, value) -> environment.put(Settings.variable(name), value));
            environment.putAll(hub.environment(pe.rank()));
            pes.add(launch(pe, program, environment));
        }
        return new NodeLaunch(Path.of("").toAbsolutePath(), given, output, pes);
    }

    private NodeLaunch.PeLaunch launch(Placement pe, JobProgram program, Map<String, String> environment) {
        JvmOptions chosen = JvmOptions.of(environment, program.jvmFlags());
        JvmBinding binding = JvmBinding.of(pe);
        List<String> flags = new ArrayList<>(chosen.withoutOverridden(binding.jvmFlags()));
        if (!pe.host().local() && program.variables().keySet().stream().noneMatch(PeLocale::isVariable)) {
            flags.addAll(chosen.withoutOverridden(PeLocale.jvmFlags()));
        }
        flags.addAll(program.jvmFlags());
        debug.filter(request -> request.rank() == pe.rank()).ifPresent(request -> flags.add(request.jvmFlag()));
        return new NodeLaunch.PeLaunch(pe.rank(), program.program(), binding.prefix(), flags, environment);
    }

    private JobProgram programOf(int rank) {
        return programs.reversed().stream()
                .filter(program -> program.firstRank() <= rank)
                .findFirst()
                .orElseThrow();
    }
}
