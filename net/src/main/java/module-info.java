/** What the hub and the TCP transport share. */
module org.jshmem.net {
    requires transitive org.jshmem.mca;
    requires jdk.net;

    exports org.jshmem.net to
            org.jshmem.bootstrap,
            org.jshmem.spml,
            org.jshmem.transport.shm,
            org.jshmem.transport.tcp,
            org.jshmem.collectives,
            org.jshmem.monitoring,
            org.jshmem,
            org.jshmem.report,
            org.jshmem.launcher;

    provides org.jshmem.mca.SettingGroup with
            org.jshmem.net.NetworkSettings;
}
