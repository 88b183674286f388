package org.jshmem.data;

/** What lies beyond an edge of a {@link Grid}. The descriptions are of the low edge, and the high one is alike. */
public enum Wall {
    /** The boundary: values that the program sets, and that start as 0. This is the default. */
    FIXED,
    /** Points -1 and -2 are points 0 and 1, as at an insulated edge. */
    MIRROR,
    /** Points -1 and -2 are the negatives of points 0 and 1, as for the velocity into a solid wall. */
    MIRROR_NEGATED,
    /** Points -1 and -2 are both point 0, as at an edge that lets a flow out. */
    NEAREST
}
