package org.jshmem.topology;

import java.util.List;

/**
 * A NUMA node's memory. Nodes that have CPUs are {@link TopologyPart}s as well, under the same id.
 *
 * @param distances to each of {@link Topology#nodes}, in that order; 10 is a node's distance to itself
 */
public record NumaNode(int id, long bytes, List<Integer> distances) {
    public NumaNode {
        distances = List.copyOf(distances);
    }

    /** What Linux assumes when the firmware gives no distances. */
    static int usualDistance(int from, int to) {
        return from == to ? 10 : 20;
    }
}
