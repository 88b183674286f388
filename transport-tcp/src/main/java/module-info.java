/** The TCP transport. */
module org.jshmem.transport.tcp {
    requires org.jshmem.frames;

    provides org.jshmem.spml.TransportComponent with
            org.jshmem.transport.tcp.TcpComponent;
    provides org.jshmem.mca.SettingGroup with
            org.jshmem.transport.tcp.TcpComponent;
}
