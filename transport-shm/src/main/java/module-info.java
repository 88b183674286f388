/** The shared-memory transport. */
module org.jshmem.transport.shm {
    requires org.jshmem.spml;

    provides org.jshmem.spml.TransportComponent with
            org.jshmem.transport.shm.ShmComponent;
    provides org.jshmem.mca.SettingGroup with
            org.jshmem.transport.shm.ShmComponent;
}
