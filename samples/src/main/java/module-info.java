/** Programs to learn from. */
module org.jshmem.samples {
    requires org.jshmem;
    requires org.jshmem.data;
    requires org.jshmem.solvers;
}
