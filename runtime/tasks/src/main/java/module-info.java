/** Farms of tasks, their journals, and the global sort. */
module org.jshmem.tasks {
    requires transitive org.jshmem.collectives;
    requires transitive org.jshmem.values;
    requires org.jshmem.checkpoint;

    exports org.jshmem.sort to
            org.jshmem;
    exports org.jshmem.tasks to
            org.jshmem;

    provides org.jshmem.mca.SettingGroup with
            org.jshmem.tasks.TaskSettings;
}
