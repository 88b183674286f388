/** Distributed arrays, grids, stencils and shared files. */
module org.jshmem.data {
    requires transitive org.jshmem;
    requires java.xml;
    requires org.jshmem.mca;
    requires org.jshmem.values;

    exports org.jshmem.data;
    exports org.jshmem.data.files to
            org.jshmem.solvers;
}
