/** Typed settings, and selection of components by include list and priority. */
module org.jshmem.mca {
    requires transitive org.jspecify;
    requires java.management;
    requires jdk.unsupported;

    exports org.jshmem.mca to
            org.jshmem.loops,
            org.jshmem.data,
            org.jshmem.topology,
            org.jshmem.memheap,
            org.jshmem.net,
            org.jshmem.bootstrap,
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
            org.jshmem.placement,
            org.jshmem.report,
            org.jshmem.launcher;
    exports org.jshmem.mca.errors to
            org.jshmem.data,
            org.jshmem.loops,
            org.jshmem.topology,
            org.jshmem.memheap,
            org.jshmem.net,
            org.jshmem.bootstrap,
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
            org.jshmem.placement,
            org.jshmem.report,
            org.jshmem.launcher;
    exports org.jshmem.mca.files to
            org.jshmem.bootstrap,
            org.jshmem.monitoring,
            org.jshmem.checkpoint,
            org.jshmem.tasks,
            org.jshmem,
            org.jshmem.data,
            org.jshmem.solvers,
            org.jshmem.report,
            org.jshmem.launcher;
    exports org.jshmem.mca.jvm to
            org.jshmem.junit,
            org.jshmem.bootstrap,
            org.jshmem.launcher,
            org.jshmem.collectives,
            org.jshmem.values,
            org.jshmem.mailbox,
            org.jshmem.checkpoint,
            org.jshmem.loops,
            org.jshmem.tasks,
            org.jshmem,
            org.jshmem.data;
    exports org.jshmem.mca.text to
            org.jshmem.topology,
            org.jshmem.memheap,
            org.jshmem.net,
            org.jshmem.bootstrap,
            org.jshmem.spml,
            org.jshmem.transport.shm,
            org.jshmem.frames,
            org.jshmem.transport.tcp,
            org.jshmem.transport.ofi,
            org.jshmem.collectives,
            org.jshmem.monitoring,
            org.jshmem.checkpoint,
            org.jshmem.tasks,
            org.jshmem,
            org.jshmem.placement,
            org.jshmem.report,
            org.jshmem.launcher;

    uses org.jshmem.mca.SettingGroup;
}
