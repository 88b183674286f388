/** Programs to learn from. */
module org.jshmem.samples {
    requires java.desktop;
    requires org.jshmem;
    requires org.jshmem.data;
}
