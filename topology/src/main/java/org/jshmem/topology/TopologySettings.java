package org.jshmem.topology;

import java.util.List;
import org.jshmem.mca.Setting;
import org.jshmem.mca.SettingGroup;

/** The settings that a PE applies to itself, under any launcher. */
public final class TopologySettings implements SettingGroup {
    /** Where a PE's memory comes from. */
    public enum Allocation {
        NONE,
        LOCAL_ONLY
    }

    /** What a PE does when its memory cannot be bound. */
    public enum FailureAction {
        SILENT,
        WARN,
        ERROR
    }

    public static final Setting<CpuSet> BIND_CPUS = Setting.of(
            "hwloc_base_bind_cpus",
            "",
            CpuSet::parse,
            "The CPUs, by the kernel's numbers, that every thread of this JVM is bound to."
                    + " 'jshmem run --bind-to' sets it for each PE.");
    static final Setting<Allocation> MEMORY_POLICY = Setting.choice(
            "hwloc_base_mem_alloc_policy",
            Allocation.NONE,
            "none leaves memory placement to the kernel; local_only allocates only on the NUMA nodes of a PE's CPUs.");
    static final Setting<FailureAction> MEMORY_FAILURE = Setting.choice(
            "hwloc_base_mem_bind_failure_action",
            FailureAction.WARN,
            "What a PE does when local_only cannot be applied: silent, warn or error.");

    public TopologySettings() {}

    @Override
    public List<Setting<?>> settings() {
        return List.of(BIND_CPUS, MEMORY_POLICY, MEMORY_FAILURE);
    }
}
