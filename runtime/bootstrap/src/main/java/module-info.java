/** How a PE joins a job: rank, size, exchange, abort and liveness. */
module org.jshmem.bootstrap {
    requires transitive org.jshmem.net;
    requires jdk.unsupported;

    exports org.jshmem.bootstrap.job to
            org.jshmem.spml,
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
    exports org.jshmem.bootstrap.hub to
            org.jshmem.launcher;

    uses org.jshmem.bootstrap.job.BootstrapComponent;

    provides org.jshmem.bootstrap.job.BootstrapComponent with
            org.jshmem.bootstrap.hub.LauncherComponent,
            org.jshmem.bootstrap.pmi.PmiComponent,
            org.jshmem.bootstrap.rendezvous.RendezvousComponent,
            org.jshmem.bootstrap.threads.ThreadsComponent;
    provides org.jshmem.mca.SettingGroup with
            org.jshmem.bootstrap.job.BootstrapSettings,
            org.jshmem.bootstrap.job.JvmSettings,
            org.jshmem.bootstrap.job.LauncherSettings,
            org.jshmem.bootstrap.rendezvous.RendezvousSettings;
}
