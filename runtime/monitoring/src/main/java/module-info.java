/** Traffic monitoring, and the files of profiles and traces. */
module org.jshmem.monitoring {
    requires transitive org.jshmem.collectives;
    requires jdk.jfr;
    requires static chronicle.bytes;
    requires static chronicle.core;

    exports org.jshmem.monitoring to
            org.jshmem,
            org.jshmem.report,
            org.jshmem.launcher;
    exports org.jshmem.monitoring.profile to
            org.jshmem,
            org.jshmem.report;
    exports org.jshmem.monitoring.trace to
            org.jshmem.report;

    provides org.jshmem.mca.SettingGroup with
            org.jshmem.monitoring.MonitoringSettings;
    provides org.jshmem.spml.Interposer with
            org.jshmem.monitoring.MonitoringComponent;
}
