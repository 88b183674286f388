/** Collective algorithms, decision rules and mismatch detection. */
module org.jshmem.collectives {
    requires transitive org.jshmem.spml;

    exports org.jshmem.collectives to
            org.jshmem.monitoring,
            org.jshmem;
}
