/** The encoding of Java values as bytes, exact sums, and boxes of indices. Nothing here communicates. */
module org.jshmem.values {
    requires transitive org.jshmem.mca;

    exports org.jshmem.box to
            org.jshmem.checkpoint,
            org.jshmem.loops,
            org.jshmem.data;
    exports org.jshmem.sum to
            org.jshmem.mailbox,
            org.jshmem.checkpoint,
            org.jshmem.loops,
            org.jshmem,
            org.jshmem.data;
    exports org.jshmem.values to
            org.jshmem.mailbox,
            org.jshmem.checkpoint,
            org.jshmem.loops,
            org.jshmem.tasks,
            org.jshmem,
            org.jshmem.data;

    uses org.jshmem.values.PackageOpener;
}
