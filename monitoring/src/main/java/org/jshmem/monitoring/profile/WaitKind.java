package org.jshmem.monitoring.profile;

/** Where a program waits. Profile files hold the names in lower case. */
public enum WaitKind {
    BARRIER("barriers"),
    COLLECTIVE("other collectives"),
    QUIET("quiets"),
    WAIT_UNTIL("waitUntil"),
    LOCK("locks"),
    MAILBOX("full mailboxes");

    private final String label;

    WaitKind(String label) {
        this.label = label;
    }

    /** Completes "time spent in ...". */
    public String label() {
        return label;
    }
}
