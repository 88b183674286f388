/** Distributed arrays, grids, stencils and shared files. */
module org.jshmem.data {
    requires transitive org.jshmem;
    requires java.xml;
    requires org.jshmem.loops;
    requires org.jshmem.mca;
    requires org.jshmem.values;

    exports org.jshmem.data;
    exports org.jshmem.data.files to
            org.jshmem.solvers;

    // The compiler reads the fields of the bodies of stencils.
    opens org.jshmem.data to
            org.jshmem.loops;
}
