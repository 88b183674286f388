package org.jshmem.runtime;

import org.jshmem.Shmem;
import org.jshmem.mca.errors.Log;

/** What the specification's SHMEM_VERSION, SHMEM_INFO and SHMEM_DEBUG variables print at start-up. */
final class StartupBanner {
    private static final String INFO = """
            SHMEM_SYMMETRIC_SIZE  the most symmetric memory per PE, such as 1.5G; by default a share of the host's
            SHMEM_VERSION         if set, print the library's name and version at start-up
            SHMEM_INFO            if set, print this text
            SHMEM_DEBUG           if set, each PE says where it runs and how it reaches the next one
            'jshmem info' lists all other settings.""";

    private StartupBanner() {}

    static void show(PeRuntime pe) {
        int rank = pe.job.rank();
        if (rank == 0 && isSet("VERSION")) {
            System.err.println(Shmem.vendor() + ", OpenSHMEM " + Shmem.specificationVersion());
        }
        if (rank == 0 && isSet("INFO")) {
            System.err.println(INFO);
        }
        if (isSet("DEBUG")) {
            int next = (rank + 1) % pe.job.size();
            new Log("[" + pe.environment.name(rank) + "] ", 1)
                    .say("process " + ProcessHandle.current().pid() + ", "
                            + pe.environment.site().cpuCount() + " CPUs; reaches PE " + next + " by "
                            + pe.spml.transport(next));
        }
    }

    private static boolean isSet(String name) {
        return System.getenv("SHMEM_" + name) != null || System.getenv("SMA_" + name) != null;
    }
}
