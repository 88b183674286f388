package org.jshmem.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Processes;
import org.jshmem.tests.harness.Running;

/** A place for jobs of three PEs where everything that they leave behind can be seen. */
record Scene(Path folder) {
    static final int PES = 3;

    /** The folder for heaps, in place of /dev/shm, and for the launcher's own files. */
    Path scratch() throws IOException {
        return Files.createDirectories(folder.resolve("scratch"));
    }

    Command run(String... options) throws IOException {
        return run(PES, options);
    }

    Command run(int pes, String... options) throws IOException {
        // The time limit ends an endless program even if the test's own JVM is killed.
        return Command.jshmem("run", "--timeout", "5m", "-n", "" + pes, "-Dmemheap_dir=" + scratch())
                .args(options)
                .env("TMPDIR", scratch().toString())
                .in(folder);
    }

    /** Waits until all PEs have announced themselves. */
    static long pidOf(Running job, int rank) {
        job.awaitLines("ready ", PES);
        return Long.parseLong(
                job.awaitLines("ready " + rank + " ", 1).getFirst().split(" ")[2]);
    }

    /** Waits until none of the job's processes runs, and checks that no file is left. */
    void expectNothingLeft(Running job) throws IOException {
        Set<ProcessHandle> processes = job.offspring();
        assertThat(processes).isNotEmpty();
        job.awaitUntil("the end of " + processes, () -> processes.stream().noneMatch(Processes::isRunning));
        assertThat(scratch()).isEmptyDirectory();
        assertThat(folder).isDirectoryNotContaining("glob:**/hs_err_pid*");
    }
}
