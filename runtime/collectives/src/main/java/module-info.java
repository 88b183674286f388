/** Collective algorithms, decision rules and mismatch detection. */
module org.jshmem.collectives {
    requires transitive org.jshmem.spml;
    requires com.fasterxml.jackson.core;

    exports org.jshmem.collectives to
            org.jshmem.monitoring,
            org.jshmem.checkpoint,
            org.jshmem.tasks,
            org.jshmem.mailbox,
            org.jshmem;
    exports org.jshmem.collectives.rules to
            org.jshmem.benchmarks;

    provides org.jshmem.mca.SettingGroup with
            org.jshmem.collectives.rules.CollSettings;
}
