package org.jshmem.monitoring.profile;

/**
 * One PE's runs of one point loop, or of one mailbox's handler.
 *
 * @param name such as "the loop at Heat.java:12"
 * @param items points or messages
 * @param nanos without the waits within
 * @param outcome starts with "compiled" if a loop was, and otherwise says why not; empty for a handler
 */
public record WorkTotal(WorkKind kind, String name, long items, long nanos, String outcome) {
    public boolean isCompiled() {
        return outcome.startsWith("compiled");
    }

    WorkTotal plus(WorkTotal other) {
        return new WorkTotal(kind, name, items + other.items, nanos + other.nanos, other.outcome);
    }
}
