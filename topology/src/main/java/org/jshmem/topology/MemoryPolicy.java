package org.jshmem.topology;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Log;
import org.jshmem.topology.TopologySettings.FailureAction;

/** The {@code local_only} memory policy. */
final class MemoryPolicy {
    private MemoryPolicy() {}

    static void keepLocal(SystemFiles files, PeSite site, FailureAction onFailure) {
        CpuSet nodes = localNodes(files, site.cpus());
        try {
            if (nodes.isEmpty()) {
                throw new IOException("they have no memory that this process may use");
            }
            Libc.bindMemory(nodes);
        } catch (IOException e) {
            String problem = "Cannot keep memory on the NUMA nodes of CPUs " + site.cpus() + " on " + site.hostName()
                    + ": " + e.getMessage() + ". Set hwloc_base_mem_alloc_policy to none, or"
                    + " hwloc_base_mem_bind_failure_action to silent.";
            switch (onFailure) {
                case SILENT -> {}
                case WARN -> Log.warn(problem);
                case ERROR -> throw new Fault(Fault.FaultKind.SYSTEM, problem, e);
            }
        }
    }

    /** To the CPUs of a node without memory, the nearest nodes that have some are local. */
    static CpuSet localNodes(SystemFiles files, CpuSet cpus) {
        SysfsNodes nodes = new SysfsNodes(files);
        List<TopologyPart> own = nodes.parts(cpus);
        CpuSet empty = nodes.withoutMemory(nodes.parts(SysfsCpus.online(files)));
        CpuSet usable = new AllowedResources(files).nodes(nodes.ids()).minus(empty);
        CpuSet local = CpuSet.EMPTY;
        for (TopologyPart node : own) {
            local = local.or(empty.contains(node.id()) ? nearest(nodes, node.id(), usable) : CpuSet.of(node.id()));
        }
        return local.and(usable);
    }

    private static CpuSet nearest(SysfsNodes nodes, int from, CpuSet candidates) {
        CpuSet all = candidates.or(CpuSet.of(from));
        int[] ids = all.toArray();
        List<Integer> distances =
                nodes.nodes(all).get(Arrays.binarySearch(ids, from)).distances();
        IntUnaryOperator distance = id -> distances.get(Arrays.binarySearch(ids, id));
        int least = candidates.stream().map(distance).min().orElse(0);
        return CpuSet.of(candidates.stream()
                .filter(id -> distance.applyAsInt(id) == least)
                .toArray());
    }
}
