/** The symmetric heap: mapped files, commit on demand, the allocator. */
module org.jshmem.memheap {
    requires transitive org.jshmem.mca;
    requires org.jshmem.topology;

    exports org.jshmem.memheap to
            org.jshmem.spml,
            org.jshmem.transport.shm,
            org.jshmem.frames,
            org.jshmem.transport.tcp,
            org.jshmem.transport.ofi,
            org.jshmem.collectives,
            org.jshmem.monitoring,
            org.jshmem.tasks,
            org.jshmem.mailbox,
            org.jshmem,
            org.jshmem.launcher;

    provides org.jshmem.mca.SettingGroup with
            org.jshmem.memheap.HeapSettings;
}
