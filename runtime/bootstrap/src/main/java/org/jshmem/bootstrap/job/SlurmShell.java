package org.jshmem.bootstrap.job;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * Recognizes a JVM that was started by hand inside {@code srun --pty bash}. It has the variables of task 0, but no
 * other task will start a JVM to join it.
 *
 * <p>The variables alone do not tell: {@code srun --pty java} has them too, and an srun typed in that shell passes
 * them on to its tasks.
 */
public final class SlurmShell {
    private static final int PROCESS_GROUP = 2;
    private static final int TERMINAL = 4;

    private SlurmShell() {}

    public static boolean startedThisProcess(Map<String, String> variables) {
        return startedThisProcess(variables, Path.of("/proc"));
    }

    public static boolean startedThisProcess(Map<String, String> variables, Path proc) {
        // Hydra, typed in that shell, starts real PEs below it.
        boolean hydra = variables.containsKey("MPI_LOCALNRANKS") || variables.containsKey("PMI_PORT");
        if (hydra || !variables.containsKey("SLURM_PTY_PORT") || !"0".equals(variables.get("SLURM_PROCID"))) {
            return false;
        }
        String task = variables.get("SLURM_TASK_PID");
        if (task == null) {
            return true;
        }
        try {
            String stat = Files.readString(proc.resolve("self/stat"), StandardCharsets.ISO_8859_1);
            String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ");
            // An interactive shell gives each command a process group of its own; a script does not.
            if (fields[PROCESS_GROUP].equals(task)) {
                return false;
            }
            // The tasks of an inner srun have no terminal. From inside a container, only our own can be seen.
            Path input = proc.resolve(task, "fd", "0");
            return Files.isSymbolicLink(input)
                    ? Files.readSymbolicLink(input).startsWith("/dev/pts")
                    : !fields[TERMINAL].equals("0");
        } catch (IOException e) {
            return false;
        }
    }
}
