/** The jshmem command. */
module org.jshmem.launcher {
    requires info.picocli;
    requires jdk.compiler;
    requires org.jshmem;
    requires org.jshmem.bootstrap;
    requires org.jshmem.data;
    requires org.jshmem.memheap;
    requires org.jshmem.monitoring;
    requires org.jshmem.placement;
    requires org.jshmem.report;
    requires org.jshmem.spml;
    requires org.jshmem.topology;

    uses org.jshmem.spml.TransportComponent;

    opens org.jshmem.launcher to
            info.picocli;
    opens org.jshmem.launcher.placement to
            info.picocli;
    opens org.jshmem.launcher.report to
            info.picocli;
}
