/** What {@code jshmem bench} runs. */
module org.jshmem.benchmarks {
    requires info.picocli;
    requires jdk.management;
    requires org.jshmem;
    requires org.jshmem.collectives;
    requires org.jshmem.data;
    requires org.jshmem.solvers;

    opens org.jshmem.benchmarks to
            info.picocli;
    opens org.jshmem.benchmarks.sweep to
            info.picocli;
    opens org.jshmem.benchmarks.tasks to
            info.picocli;
    opens org.jshmem.benchmarks.summary to
            info.picocli;
}
