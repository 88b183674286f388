package org.jshmem.topology;

/** Which CPUs and NUMA nodes this process may use. The kernel's files show the whole host, even in a container. */
record AllowedResources(SystemFiles files) {
    /** The inherited affinity; empty when unknown. */
    CpuSet affinity() {
        return status("Cpus_allowed_list");
    }

    /** Those of the CPUs that the cgroup allows: what an unbound process gets. */
    CpuSet unboundCpus(CpuSet cpus) {
        return narrow(cpus, Cgroup.find(files, "cpuset").allowed("cpus"));
    }

    CpuSet cpus(CpuSet cpus) {
        return narrow(unboundCpus(cpus), affinity());
    }

    /** Those of the nodes whose memory this process may use. */
    CpuSet nodes(CpuSet nodes) {
        return narrow(narrow(nodes, Cgroup.find(files, "cpuset").allowed("mems")), status("Mems_allowed_list"));
    }

    private CpuSet status(String key) {
        return SystemFiles.parseList(SystemFiles.field(files.text("/proc/self/status"), key));
    }

    /** A restriction that leaves nothing is absent or stale, since the process does run somewhere. */
    private static CpuSet narrow(CpuSet set, CpuSet restriction) {
        return set.intersects(restriction) ? set.and(restriction) : set;
    }
}
