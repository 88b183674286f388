/** What the launcher makes of a monitored run. */
module org.jshmem.report {
    requires com.fasterxml.jackson.core;
    requires org.jshmem.monitoring;

    exports org.jshmem.report to
            org.jshmem.launcher;
}
