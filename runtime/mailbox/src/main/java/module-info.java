/** Batched messages between PEs, their handlers, and drains. */
module org.jshmem.mailbox {
    requires transitive org.jshmem.collectives;
    requires transitive org.jshmem.values;

    exports org.jshmem.mailbox to
            org.jshmem;
}
