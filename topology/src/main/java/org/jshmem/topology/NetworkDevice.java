package org.jshmem.topology;

/**
 * A network interface or InfiniBand adapter.
 *
 * @param node the id of the NUMA node that it is attached to, or -1 when that is unknown
 * @param virtual whether it is a bridge, a tunnel or the like, with no hardware of its own
 */
public record NetworkDevice(String name, int node, boolean virtual) {}
