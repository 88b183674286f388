/** The transport for RDMA networks, through libfabric. */
module org.jshmem.transport.ofi {
    requires org.jshmem.frames;

    provides org.jshmem.spml.TransportComponent with
            org.jshmem.transport.ofi.OfiComponent;
    provides org.jshmem.mca.SettingGroup with
            org.jshmem.transport.ofi.OfiComponent;
}
