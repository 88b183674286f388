package org.jshmem.spml;

/** Whose operations a port carries. */
public enum TrafficClass {
    /** The default context's. */
    DEFAULT,
    /** Halos. A transport treats them as the default context's, but a profile counts them apart. */
    HALO,
    /** A created context's, which neither waits for nor delays any other's. */
    CONTEXT,
    /** The library's own, for collectives and locks. A quiet of the default context need not complete it. */
    INTERNAL
}
