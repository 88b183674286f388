/** Runs JUnit 5 test methods on several PEs. Start at {@link org.jshmem.junit.ShmemTest}. */
module org.jshmem.junit {
    requires org.jshmem.mca;
    requires transitive org.jshmem;
    requires transitive org.junit.jupiter.api;

    exports org.jshmem.junit;

    // JUnit creates the extension, which is not public.
    opens org.jshmem.junit to
            org.junit.platform.commons;
}
