package org.jshmem.loops.graph;

/** What compiled code asks about a grid before it runs. */
public enum GridQuery {
    ARRAY,
    ORIGIN,
    PLANE_STRIDE,
    ROW_STRIDE,
    /** How far away in the array a neighbour lies, or 0 if it lies beyond the halo. */
    OFFSET,
    MAY_READ,
    MAY_SET
}
