package org.jshmem.launcher.remote;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.TextFile;
import org.jshmem.placement.hosts.SlurmNodeList;

/**
 * Gives a helper all the GPUs that the job has on its node. A step inherits its job's request. If that is for a total,
 * one node cannot meet it, and if it is for each task, the helper gets one task's share. No variable tells another
 * node's count, so this asks scontrol.
 */
final class SlurmGpus {
    private static final Pattern NODES = Pattern.compile(" Nodes=(\\S+) .*GRES=(.*)");
    private static final Pattern GPUS = Pattern.compile("(?:^|,)(?:gres[/:])?gpu(?::[^:(,]+)?:(\\d{1,9})(?=[(,\\s]|$)");
    private static final Map<String, Map<String, Integer>> COUNTS_BY_JOB = new ConcurrentHashMap<>();

    private SlurmGpus() {}

    static List<String> srunOptions(String node, Map<String, String> environment) {
        String job = environment.get("SLURM_JOB_ID");
        if (job == null || !(environment.containsKey("SLURM_GPUS") || environment.containsKey("SLURM_GPUS_PER_TASK"))) {
            return List.of();
        }
        return List.of(
                "--gpus=" + COUNTS_BY_JOB.computeIfAbsent(job, SlurmGpus::ask).getOrDefault(node, 0));
    }

    private static Map<String, Integer> ask(String job) {
        String problem = "Cannot learn this job's GPUs from 'scontrol --details show job " + job + "': ";
        ProcessBuilder scontrol = new ProcessBuilder("scontrol", "--details", "show", "job", job);
        try (BufferedReader output = scontrol.redirectErrorStream(true).start().inputReader()) {
            String details = output.readAllAsString();
            Map<String, Integer> counts = countsByNode(details);
            if (counts.isEmpty()) {
                throw new IOException(TextFile.excerpt(details.strip()));
            }
            return counts;
        } catch (IOException e) {
            throw new Fault(
                    Fault.FaultKind.SYSTEM, problem + e.getMessage() + ". Ask for them with --gpus-per-node.", e);
        }
    }

    /** Reads lines such as {@code Nodes=n[1-2] CPU_IDs=0-7 Mem=0 GRES=gpu:a100:2(IDX:0-1)}. */
    static Map<String, Integer> countsByNode(String details) {
        Map<String, Integer> counts = new HashMap<>();
        NODES.matcher(details).results().forEach(line -> {
            int gpus = GPUS.matcher(line.group(2))
                    .results()
                    .mapToInt(kind -> Integer.parseInt(kind.group(1)))
                    .sum();
            SlurmNodeList.expand(line.group(1)).forEach(node -> counts.put(node, gpus));
        });
        return counts;
    }
}
