package org.jshmem.monitoring.profile;

/** Where a program waits. Profile files hold the names in lower case. */
public enum WaitKind {
    BARRIER,
    COLLECTIVE,
    QUIET,
    WAIT_UNTIL,
    LOCK,
    MAILBOX
}
