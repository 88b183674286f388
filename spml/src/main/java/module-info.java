/** The transport interface, selection per peer, waiting and progress. */
module org.jshmem.spml {
    requires transitive org.jshmem.bootstrap;
    requires transitive org.jshmem.memheap;
    requires transitive org.jshmem.topology;

    exports org.jshmem.spml to
            org.jshmem.transport.shm,
            org.jshmem.frames,
            org.jshmem.transport.tcp,
            org.jshmem.transport.ofi,
            org.jshmem.collectives,
            org.jshmem.monitoring,
            org.jshmem.checkpoint,
            org.jshmem.tasks,
            org.jshmem.mailbox,
            org.jshmem,
            org.jshmem.launcher;

    uses org.jshmem.spml.Interposer;
    uses org.jshmem.spml.TransportComponent;

    provides org.jshmem.mca.SettingGroup with
            org.jshmem.spml.SpmlSettings;
}
