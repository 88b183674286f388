package org.jshmem.launcher.remote;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jshmem.bootstrap.job.LauncherSettings;
import org.jshmem.launcher.node.PeLocale;
import org.jshmem.launcher.program.Installation;
import org.jshmem.mca.Settings;
import org.jshmem.placement.hosts.JobHost;

/** The command that starts a helper on another host: ssh, the user's stand-in for it, or a scheduler's own. */
final class RemoteStartCommand {
    /** What srun says to {@code --cpu-bind=none}, even when quiet, on a cluster that never binds. */
    static final String NO_BINDING_NOTICE = "srun: cluster configuration lacks support for cpu binding";

    /**
     * What srun takes as options. These describe the job's tasks, and would make it refuse the helper's step of one task,
     * shrink it to one task's CPUs and GPUs, or garble its streams.
     */
    private static final Pattern STEP_VARIABLE = Pattern.compile("SRUN_CPUS_PER_TASK|SLURM_("
            + "\\w+_PER_(TASK|GPU|TRES)|GPUS|GPUS_PER_(NODE|SOCKET)|(GPU|TRES)_BIND|NTASKS_PER_(CORE|SOCKET)"
            + "|EXACT|DISTRIBUTION|HOSTFILE|LABELIO|STD(IN|OUT|ERR)MODE)");

    private RemoteStartCommand() {}

    static List<String> command(JobHost host, Settings settings, Map<String, String> environment) {
        List<String> helper = helper(settings, environment);
        List<String> words = new ArrayList<>();
        if (RemoteNode.hostsArePretend(settings)) {
            words.addAll(helper);
        } else if (usesSlurm(settings, environment)) {
            // The PEs get what srun must not see, to size their thread pools and choose their GPUs by.
            stepVariables(environment).forEach(name -> helper.add(1, name + "=" + environment.get(name)));
            // The helper needs all of the allocation's CPUs on its node, since the PEs inherit them.
            words.addAll(List.of("srun", "--nodes=1", "--ntasks=1", "--ntasks-per-node=1", "--whole", "--overlap"));
            // After sbatch --export=NONE, a step would otherwise have no variables, not even PATH.
            words.addAll(
                    List.of("--export=ALL", "--mpi=none", "--cpu-bind=none", "--quiet", "--nodelist=" + host.name()));
            words.addAll(SlurmGpus.srunOptions(host.name(), environment));
            words.addAll(settings.get(LauncherSettings.SLURM_ARGS));
            words.addAll(helper);
        } else {
            words.addAll(schedulersShell(settings, environment).orElseGet(() -> ssh(host, settings)));
            words.add(host.name());
            // Only these words pass through the host's shell. The user's own travel over the channel.
            words.add(helper.stream().map(RemoteStartCommand::quote).collect(joining(" ")));
        }
        return words;
    }

    /**
     * Keeps from the agent what would upset it. For srun that is the step variables.
     *
     * <p>Ctrl-C, and often SIGUSR1, reach the whole process group, and would end ssh before it has carried the signal there
     * and the PEs' last words back. Other agents are left alone: one that starts the helper as its child would make the PEs deaf too.
     */
    static List<String> withoutHarmfulSignalsOrVariables(List<String> command, Map<String, String> environment) {
        List<String> unwanted = stepVariables(environment);
        if (command.getFirst().equals("srun") && !unwanted.isEmpty()) {
            List<String> words = new ArrayList<>(List.of("env"));
            unwanted.forEach(name -> words.addAll(List.of("-u", name)));
            words.addAll(command);
            return words;
        }
        if (!Path.of(command.getFirst()).endsWith("ssh")) {
            return command;
        }
        List<String> words = new ArrayList<>(List.of("/bin/sh", "-c", "trap '' INT USR1; exec \"$@\"", "sh"));
        words.addAll(command);
        return words;
    }

    private static List<String> stepVariables(Map<String, String> environment) {
        return environment.keySet().stream()
                .filter(STEP_VARIABLE.asMatchPredicate())
                .sorted()
                .toList();
    }

    private static List<String> ssh(JobHost host, Settings settings) {
        List<String> words = new ArrayList<>(settings.get(LauncherSettings.RSH_AGENT));
        words.addAll(settings.get(LauncherSettings.RSH_ARGS));
        host.user().ifPresent(user -> words.addAll(List.of("-l", user)));
        host.port().ifPresent(port -> words.addAll(List.of("-p", Integer.toString(port))));
        return words;
    }

    /** Grid Engine's or LSF's stand-in for ssh, which keeps the helper inside the job's accounting and limits. */
    private static Optional<List<String>> schedulersShell(Settings settings, Map<String, String> environment) {
        if (settings.get(LauncherSettings.STARTER) != LauncherSettings.HelperStarter.AUTO
                || settings.isSet(LauncherSettings.RSH_AGENT)
                || settings.isSet(LauncherSettings.RSH_ARGS)) {
            return Optional.empty();
        }
        List<String> words = List.of();
        if (environment.keySet().containsAll(List.of("PE_HOSTFILE", "SGE_ROOT", "ARC"))) {
            words = List.of(environment.get("SGE_ROOT") + "/bin/" + environment.get("ARC") + "/qrsh", "-inherit", "-V");
        } else if (environment.keySet().containsAll(List.of("LSB_JOBID", "LSF_BINDIR"))) {
            words = List.of(environment.get("LSF_BINDIR") + "/blaunch");
        }
        return Optional.of(words).filter(found -> !found.isEmpty() && new File(found.getFirst()).canExecute());
    }

    private static boolean usesSlurm(Settings settings, Map<String, String> environment) {
        return switch (settings.get(LauncherSettings.STARTER)) {
            case AUTO -> environment.containsKey("SLURM_JOB_ID") && !settings.isSet(LauncherSettings.RSH_AGENT);
            case RSH, LOCAL -> false;
            case SLURM -> true;
        };
    }

    private static List<String> helper(Settings settings, Map<String, String> environment) {
        // A hint only: the script looks further on a host that has no JDK there.
        List<String> words = new ArrayList<>(List.of("env", "JAVA_HOME=" + System.getProperty("java.home")));
        // The script checks the launcher's locale on that host. An empty value cancels what a login script has set.
        Map<String, String> locale = new TreeMap<>(Map.of("LANG", "", "LC_ALL", "", "LC_CTYPE", ""));
        locale.putAll(environment);
        locale.keySet().removeIf(name -> !PeLocale.isVariable(name));
        locale.forEach((name, value) -> words.add(name + "=" + value));
        String command = settings.get(LauncherSettings.LAUNCH_AGENT);
        if (command.isEmpty() && environment.containsKey("JSHMEM_CLASSPATH")) {
            words.add("JSHMEM_CLASSPATH=" + environment.get("JSHMEM_CLASSPATH"));
        }
        words.addAll(List.of(command.isEmpty() ? Installation.command() : command, "helper"));
        return words;
    }

    static String quote(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }
}
