/** What {@code jshmem bench} runs. */
module org.jshmem.benchmarks {
    requires info.picocli;
    requires jdk.management;
    requires org.jshmem;

    opens org.jshmem.benchmarks to
            info.picocli;
}
