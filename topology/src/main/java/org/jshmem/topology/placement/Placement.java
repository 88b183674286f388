package org.jshmem.topology.placement;

import java.util.Optional;
import org.jshmem.topology.CpuSet;
import org.jshmem.topology.Topology;
import org.jshmem.topology.hosts.Host;

/**
 * Where one PE goes.
 *
 * @param localRank its position among its host's PEs
 * @param localSize how many PEs its host has
 * @param cpus what it is bound to; empty when it is unbound
 * @param sharers how many PEs, this one included, may run on its CPUs
 */
public record Placement(
        int rank, Host host, Topology topology, int localRank, int localSize, Optional<CpuSet> cpus, int sharers) {}
