package org.jshmem.monitoring.profile;

/** The kinds of the program's code that the library runs and times. Profile files hold the names in lower case. */
public enum WorkKind {
    LOOP,
    HANDLER
}
