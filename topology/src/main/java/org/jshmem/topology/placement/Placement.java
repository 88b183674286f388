package org.jshmem.topology.placement;

import java.util.Optional;
import org.jshmem.topology.CpuSet;
import org.jshmem.topology.Topology;
import org.jshmem.topology.hosts.Host;

/**
 * Where one PE goes.
 *
 * @param cpus what it is bound to; empty when it is unbound
 */
public record Placement(int rank, Host host, Topology topology, Optional<CpuSet> cpus) {}
