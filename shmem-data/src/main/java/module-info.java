/** Distributed arrays, grids, stencils and shared files, built on the public API of {@code org.jshmem} alone. */
module org.jshmem.data {
    requires transitive org.jshmem;

    exports org.jshmem.data;
}
