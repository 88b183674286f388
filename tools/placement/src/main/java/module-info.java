/** Where the launcher puts PEs. */
module org.jshmem.placement {
    requires transitive org.jshmem.topology;

    exports org.jshmem.placement.hosts to
            org.jshmem.launcher;
    exports org.jshmem.placement.policies to
            org.jshmem.launcher;
}
