package org.jshmem.launcher.job;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jshmem.bootstrap.hub.Hub;
import org.jshmem.launcher.node.JvmOptions;
import org.jshmem.launcher.node.NodeLaunch;
import org.jshmem.launcher.node.OutputFolder;
import org.jshmem.launcher.node.PeLocale;
import org.jshmem.launcher.node.UserEnvironment;
import org.jshmem.launcher.program.UserProgram;
import org.jshmem.mca.Setting;
import org.jshmem.mca.Settings;
import org.jshmem.memheap.ProcessLimits;
import org.jshmem.placement.policies.JvmBinding;
import org.jshmem.placement.policies.Placement;

/**
 * All that the user asked of a job.
 *
 * @param jvmFlags from {@code -J}, {@code -D} and {@code --mca}
 * @param variables from {@code -x}
 * @param timeout for all attempts together; zero is none
 */
public record JobRequest(
        UserProgram program,
        Settings settings,
        List<String> jvmFlags,
        Map<String, String> variables,
        Optional<OutputFolder> output,
        Duration timeout,
        int maxRestarts) {

    /** One host's share of a job in which no heap file may be larger than given. */
    NodeLaunch launch(List<Placement> placements, Hub hub, long heapFileBytes) {
        Map<String, String> given = new HashMap<>();
        for (Setting<?> setting : settings.all()) {
            if (settings.isSet(setting)) {
                given.put(setting.name(), settings.text(setting));
            }
        }
        Map<String, String> environment = new HashMap<>(UserEnvironment.forAllHosts());
        environment.putAll(variables);
        ProcessLimits.poolSetting(settings, heapFileBytes)
                .forEach((name, value) -> environment.put(Settings.variable(name), value));
        JvmOptions chosen = JvmOptions.of(environment, jvmFlags);
        List<NodeLaunch.PeLaunch> pes = new ArrayList<>();
        for (Placement pe : placements) {
            JvmBinding binding = JvmBinding.of(pe);
            List<String> flags = new ArrayList<>(chosen.withoutOverridden(binding.jvmFlags()));
            if (!pe.host().local() && variables.keySet().stream().noneMatch(PeLocale::isVariable)) {
                flags.addAll(chosen.withoutOverridden(PeLocale.jvmFlags()));
            }
            flags.addAll(jvmFlags);
            pes.add(new NodeLaunch.PeLaunch(pe.rank(), binding.prefix(), flags, environment)
                    .withVariables(hub.environment(pe.rank())));
        }
        return new NodeLaunch(program, Path.of("").toAbsolutePath(), given, output, pes);
    }
}
