/** Saves a job's state to a folder, and restores it on any number of PEs. */
module org.jshmem.checkpoint {
    requires transitive org.jshmem.collectives;
    requires transitive org.jshmem.values;

    exports org.jshmem.checkpoint to
            org.jshmem.tasks,
            org.jshmem,
            org.jshmem.data;
}
