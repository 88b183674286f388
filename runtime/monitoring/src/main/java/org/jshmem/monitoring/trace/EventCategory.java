package org.jshmem.monitoring.trace;

/** What an event is about. The order is part of the file format. */
public enum EventCategory {
    OPERATION,
    COLLECTIVE,
    WAIT,
    /** A phase began. */
    PHASE,
    /** The program paused, resumed or reset monitoring. */
    CONTROL,
    /** A point loop or a handler ran. */
    WORK
}
