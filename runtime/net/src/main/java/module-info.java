/** What the hub and the TCP transport share. */
module org.jshmem.net {
    requires transitive org.jshmem.mca;
    requires jdk.net;

    exports org.jshmem.net to
            org.jshmem.bootstrap,
            org.jshmem.frames,
            org.jshmem.transport.tcp,
            org.jshmem.transport.ofi,
            org.jshmem.monitoring,
            org.jshmem,
            org.jshmem.launcher;

    provides org.jshmem.mca.SettingGroup with
            org.jshmem.net.NetworkSettings;
}
