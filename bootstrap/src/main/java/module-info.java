/** How a PE joins a job: rank, size, exchange, abort and liveness. */
module org.jshmem.bootstrap {
    requires transitive org.jshmem.mca;
    requires jdk.net;
    requires jdk.unsupported;

    exports org.jshmem.bootstrap to
            org.jshmem.spml,
            org.jshmem.transport.shm,
            org.jshmem.transport.tcp,
            org.jshmem.collectives,
            org.jshmem.monitoring,
            org.jshmem,
            org.jshmem.launcher;

    uses org.jshmem.bootstrap.BootstrapComponent;

    provides org.jshmem.bootstrap.BootstrapComponent with
            org.jshmem.bootstrap.LauncherComponent,
            org.jshmem.bootstrap.PmiComponent,
            org.jshmem.bootstrap.RendezvousComponent,
            org.jshmem.bootstrap.ThreadsComponent;
    provides org.jshmem.mca.SettingGroup with
            org.jshmem.bootstrap.BootstrapSettings,
            org.jshmem.bootstrap.PlmSettings,
            org.jshmem.bootstrap.RendezvousSettings;
}
