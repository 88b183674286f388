/** Sparse matrices, and solvers that give the same bits on any PE count. */
module org.jshmem.solvers {
    requires transitive org.jshmem.data;

    exports org.jshmem.solvers;
}
