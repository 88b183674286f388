package org.jshmem.loops.reader;

/** Which bounds of a body's short loops are taken as they are now, so that those loops can be unrolled. */
public enum FixedBounds {
    ALL,
    ARRAY_LENGTHS,
    NONE
}
