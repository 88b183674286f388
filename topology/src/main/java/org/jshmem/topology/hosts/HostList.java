package org.jshmem.topology.hosts;

import java.util.List;

/** The hosts of a job, each once, in the order in which they are filled. */
public record HostList(Source source, List<Host> hosts) {
    /** Where a list came from. */
    public enum Source {
        /** There is no list: the job runs on the launcher's host. */
        LOCAL,
        OPTION,
        FILE,
        SLURM,
        PBS
    }
}
