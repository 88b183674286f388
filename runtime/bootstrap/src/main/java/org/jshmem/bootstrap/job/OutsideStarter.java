package org.jshmem.bootstrap.job;

import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** What outside starters tell their processes. Slurm comes last, since the others run inside its allocations. */
public enum OutsideStarter {
    OPEN_MPI("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE", "PMIX_NAMESPACE"),
    HYDRA("PMI_RANK", "PMI_SIZE", "MPI_LOCALNRANKS", "SLURM_JOB_ID", "SLURM_STEP_ID"),
    /** The step's task count, which a batch script lacks, tells a task from the script that starts tasks. */
    SLURM("SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_STEP_TASKS_PER_NODE", "SLURM_JOB_ID", "SLURM_STEP_ID");

    private final String rank;
    private final String size;
    private final String localSize;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> jobName;

    OutsideStarter(String rank, String size, String localSize, String... jobName) {
        this.rank = rank;
        this.size = size;
        this.localSize = localSize;
        this.jobName = List.of(jobName);
    }

    public static @Nullable OutsideStarter of(Map<String, String> variables) {
        for (OutsideStarter starter : values()) {
            if (starter.startedThisProcess(variables)) {
                return starter == OPEN_MPI || !SlurmShell.startedThisProcess(variables) ? starter : null;
            }
        }
        return null;
    }

    /** Whether the innermost starter says that all PEs are on this host. */
    public static boolean saysOneHost(Map<String, String> variables, int size) {
        for (OutsideStarter starter : values()) {
            String here = variables.get(starter.localSize);
            if (here != null) {
                return here.equals(Integer.toString(size));
            }
        }
        return size == 1;
    }

    public boolean startedThisProcess(Map<String, String> variables) {
        return variables.containsKey(rank) && variables.containsKey(size);
    }

    public RankAndSize rankAndSize(Map<String, String> variables) {
        return RankAndSize.read(variables, rank, size);
    }

    /** What tells this job from the user's others, or nothing. */
    public String jobName(Map<String, String> variables) {
        StringJoiner name = new StringJoiner(".");
        for (String variable : jobName) {
            if (variables.containsKey(variable)) {
                name.add(variables.get(variable));
            }
        }
        return name.toString();
    }
}
