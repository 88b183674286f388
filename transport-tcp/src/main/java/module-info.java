/** The TCP transport. */
module org.jshmem.transport.tcp {
    requires org.agrona;
    requires org.jshmem.spml;

    provides org.jshmem.spml.TransportComponent with
            org.jshmem.transport.tcp.TcpComponent;
    provides org.jshmem.mca.SettingGroup with
            org.jshmem.transport.tcp.TcpComponent;
}
