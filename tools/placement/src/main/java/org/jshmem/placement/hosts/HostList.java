package org.jshmem.placement.hosts;

import java.util.List;

/**
 * The hosts of a job.
 *
 * @param given whether the user or a scheduler named them; otherwise the job runs on the launcher's host
 * @param hosts each once, in the order in which they are filled
 * @param sequence a host for each rank: a rankfile's lines by rank, or else the list's entries as they were written
 */
public record HostList(boolean given, List<JobHost> hosts, List<RankAssignment> sequence) {
    public HostList {
        hosts = List.copyOf(hosts);
        sequence = List.copyOf(sequence);
    }
}
