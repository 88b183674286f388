package org.jshmem.topology;

/**
 * Memory that all processes inside one cgroup, or on one host, draw on together.
 *
 * @param group the cgroup's identity; empty for the host's whole memory
 */
public record MemoryLimit(String bootId, String group, long bytes) {
    /** Equal for the PEs that are inside this limit, whatever their host names and mounts. */
    public String scope() {
        return bootId.concat(group);
    }
}
