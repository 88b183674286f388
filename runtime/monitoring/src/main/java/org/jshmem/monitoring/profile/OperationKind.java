package org.jshmem.monitoring.profile;

/** The kinds of traffic that are counted apart. Profile files hold their names in lower case. */
public enum OperationKind {
    PUT("puts"),
    PUT_SIGNAL("puts with signal"),
    GET("gets"),
    GET_NBI("non-blocking gets"),
    ATOMIC("atomics"),
    FETCHING_ATOMIC("fetching atomics"),
    FETCHING_ATOMIC_NBI("non-blocking fetching atomics"),
    /** The logical volume of collectives, whatever their algorithm. */
    COLLECTIVE("collectives"),
    /** The edges of grids and vectors, sent to neighbours: one for each neighbour and exchange. */
    HALO("halos"),
    /** A mailbox's messages. They count where they are handled, so their peer is the PE that sent them. */
    HANDLED_MESSAGE("mailbox messages"),
    /** What the library itself sends, to carry out collectives, mailboxes and locks. */
    INTERNAL("the library's transfers");

    private final String label;

    OperationKind(String label) {
        this.label = label;
    }

    /** A plural noun for people. */
    public String label() {
        return label;
    }

    public boolean isOneSided() {
        return this != COLLECTIVE && this != INTERNAL && this != HALO && this != HANDLED_MESSAGE;
    }
}
