/** The machine as a tree of cpusets, locality and affinity. */
module org.jshmem.topology {
    requires transitive org.jshmem.mca;
    requires com.github.oshi;
    requires jdk.management;

    exports org.jshmem.topology to
            org.jshmem.memheap,
            org.jshmem.spml,
            org.jshmem.transport.shm,
            org.jshmem.frames,
            org.jshmem.transport.tcp,
            org.jshmem.transport.ofi,
            org.jshmem.collectives,
            org.jshmem.monitoring,
            org.jshmem.checkpoint,
            org.jshmem,
            org.jshmem.placement,
            org.jshmem.launcher;

    provides org.jshmem.mca.SettingGroup with
            org.jshmem.topology.TopologySettings,
            org.jshmem.topology.PlacementSettings;
}
