package org.jshmem.spml;

import java.util.List;
import org.jshmem.bootstrap.job.Job;
import org.jshmem.mca.Settings;
import org.jshmem.memheap.PeHeap;
import org.jshmem.topology.PeSite;

/**
 * This PE as components see it.
 *
 * @param sites where every PE runs, by rank
 */
public record PeEnvironment(Job job, Settings settings, List<PeSite> sites, PeHeap heap, Waiter waiter) {
    public int rank() {
        return job.rank();
    }

    public int size() {
        return job.size();
    }

    public PeSite site() {
        return sites.get(rank());
    }

    /** How messages name a PE: "PE 3 (node2)". */
    public String name(int pe) {
        return "PE " + pe + " (" + sites.get(pe).hostName() + ")";
    }
}
