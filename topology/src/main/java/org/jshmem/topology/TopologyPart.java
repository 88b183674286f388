package org.jshmem.topology;

/**
 * One package, NUMA node, cache, core or hardware thread. Its CPUs identify it.
 *
 * @param id the operating system's label, which may repeat across a machine; -1 when there is none
 * @param bytes the size of a cache or of a node's memory; 0 when unknown
 */
public record TopologyPart(TopologyLevel level, CpuSet cpus, int id, long bytes) {
    TopologyPart within(CpuSet allowed) {
        return new TopologyPart(level, cpus.and(allowed), id, bytes);
    }
}
