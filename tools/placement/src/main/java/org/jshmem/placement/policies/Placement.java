package org.jshmem.placement.policies;

import java.util.Optional;
import org.jshmem.placement.hosts.JobHost;
import org.jshmem.topology.CpuSet;
import org.jshmem.topology.Topology;

/**
 * Where one PE goes.
 *
 * @param cpus what it is bound to; empty when it is unbound
 */
public record Placement(int rank, JobHost host, Topology topology, Optional<CpuSet> cpus) {}
