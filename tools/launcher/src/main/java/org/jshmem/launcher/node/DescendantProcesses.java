package org.jshmem.launcher.node;

import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The processes of one job on this host: its PEs and all that they started, found by a mark that children inherit.
 * Parentage is lost when a parent exits, and a process group of their own would cut the PEs off from the terminal.
 *
 * <p>The mark is the job's number as the soft limit on file locks, which Linux does not enforce. That outlasts a new
 * session and a cleared environment. Without prlimit to set it, the mark is a variable.
 */
record DescendantProcesses(long job) {
    private static final String VARIABLE = "JSHMEM_JOB_MARK";
    private static final Duration POLL = Duration.ofMillis(20);
    private static final Duration TIME_TO_LEAVE = Duration.ofMillis(500);
    private static final int MAX_KILL_ROUNDS = 50;
    private static final boolean BY_LIMIT = isOnPath("prlimit")
            && Pattern.compile("Max file locks +\\w+ +unlimited")
                    .matcher(ProcessStatus.read(ProcessHandle.current(), "limits"))
                    .find();

    static boolean isOnPath(String command) {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .anyMatch(folder -> new File(folder, command).canExecute());
    }

    void mark(ProcessBuilder builder) {
        if (BY_LIMIT) {
            builder.command().addAll(0, List.of("prlimit", "--locks=" + job + ":"));
        } else {
            builder.environment().put(VARIABLE, Long.toString(job));
        }
    }

    /** For when the PEs have exited. What is left gets a moment to finish, then SIGTERM, then SIGKILL. */
    void end() throws InterruptedException {
        List<ProcessHandle> left = find();
        if (!left.isEmpty()) {
            await(left);
            left = find();
            left.forEach(ProcessHandle::destroy);
            await(left);
            kill();
        }
    }

    /** In rounds, since a process may start another before it dies. */
    void kill() {
        for (int round = 0; round < MAX_KILL_ROUNDS; round++) {
            List<ProcessHandle> left = find();
            if (left.isEmpty()) {
                return;
            }
            left.forEach(HostCleaner::killTree);
        }
    }

    private List<ProcessHandle> find() {
        String mark = BY_LIMIT ? " " + job + " " : VARIABLE + "=" + job + "\0";
        return ProcessHandle.allProcesses()
                .filter(process -> ProcessStatus.read(process, BY_LIMIT ? "limits" : "environ")
                        .contains(mark))
                .filter(DescendantProcesses::runs)
                .toList();
    }

    private static void await(List<ProcessHandle> processes) throws InterruptedException {
        long deadline = System.nanoTime() + TIME_TO_LEAVE.toNanos();
        while (processes.stream().anyMatch(DescendantProcesses::runs) && System.nanoTime() - deadline < 0) {
            Thread.sleep(POLL);
        }
    }

    /** In a container, nobody may be there to reap an orphan. */
    private static boolean runs(ProcessHandle process) {
        return ProcessStatus.of(process).filter(status -> !status.zombie()).isPresent();
    }
}
