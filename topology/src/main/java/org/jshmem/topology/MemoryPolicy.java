package org.jshmem.topology;

import java.io.IOException;
import org.jshmem.mca.Fault;
import org.jshmem.mca.Log;
import org.jshmem.topology.TopologySettings.FailureAction;

/** The {@code local_only} memory policy. */
final class MemoryPolicy {
    private MemoryPolicy() {}

    static void keepLocal(SystemFiles files, Site site, FailureAction onFailure) {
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
                case ERROR -> throw new Fault(Fault.Kind.SYSTEM, problem, e);
            }
        }
    }

    static CpuSet localNodes(SystemFiles files, CpuSet cpus) {
        SysfsNodes nodes = new SysfsNodes(files);
        CpuSet local = CpuSet.of(nodes.parts(cpus).stream().mapToInt(Part::id).toArray());
        return local.and(new Allowance(files).nodes(nodes.ids()));
    }
}
