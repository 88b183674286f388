package org.jshmem.topology.hosts;

import java.util.List;

/**
 * The hosts of a job.
 *
 * @param hosts each once, in the order in which they are filled
 * @param sequence a host for each rank: a rankfile's lines by rank, or else the list's entries as they were written
 */
public record HostList(Source source, List<Host> hosts, List<Assignment> sequence) {
    /** Where a list came from. One that merely picks from a scheduler's allocation counts as the scheduler's. */
    public enum Source {
        /** There is no list: the job runs on the launcher's host. */
        LOCAL,
        OPTION,
        FILE,
        SLURM,
        PBS
    }

    public HostList {
        hosts = List.copyOf(hosts);
        sequence = List.copyOf(sequence);
    }
}
