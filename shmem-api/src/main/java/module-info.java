/** OpenSHMEM 1.6 for the JVM. Start at {@link org.jshmem.Shmem}. */
module org.jshmem {
    requires transitive chronicle.bytes;
    requires transitive org.agrona;
    requires transitive org.jspecify;
    requires chronicle.core;
    requires org.jshmem.checkpoint;
    requires org.jshmem.collectives;
    requires org.jshmem.mailbox;
    requires org.jshmem.monitoring;
    requires org.jshmem.spml;
    requires org.jshmem.tasks;
    requires org.jshmem.transport.ofi;
    requires org.jshmem.transport.shm;
    requires org.jshmem.transport.tcp;
    requires org.jshmem.values;

    exports org.jshmem;
    exports org.jshmem.buffers;
    exports org.jshmem.internal to
            org.jshmem.data,
            org.jshmem.solvers;

    provides org.jshmem.values.PackageOpener with
            org.jshmem.runtime.RecordPackageOpener;
}
