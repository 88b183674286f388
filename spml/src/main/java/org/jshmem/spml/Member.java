package org.jshmem.spml;

import java.util.List;
import org.jshmem.bootstrap.Job;
import org.jshmem.mca.Settings;
import org.jshmem.memheap.Heap;
import org.jshmem.topology.Site;

/**
 * This PE as components see it.
 *
 * @param sites where every PE runs, by rank
 */
public record Member(Job job, Settings settings, List<Site> sites, Heap heap, Waiting waiting) {
    public int rank() {
        return job.rank();
    }

    public int size() {
        return job.size();
    }

    public Site site() {
        return sites.get(rank());
    }

    /** How messages name a PE: "PE 3 (node2)". */
    public String name(int pe) {
        return "PE " + pe + " (" + sites.get(pe).hostName() + ")";
    }
}
