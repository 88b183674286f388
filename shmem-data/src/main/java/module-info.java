/** Distributed arrays, grids, stencils and shared files, built on the public API of {@code org.jshmem} alone. */
module org.jshmem.data {
    requires transitive org.jshmem;
    requires org.jshmem.mca;

    exports org.jshmem.data;
}
