package org.jshmem.loops.graph;

/** How often an expression's value may change, from never to most often. */
public enum Variation {
    CONSTANT,
    /** From one run of the loop to the next, as a captured number does. */
    RUN,
    /** From row to row, or from one round of a {@link RolledLoop} to the next. It is the same in a vector's lanes. */
    ROW,
    POINT;

    public Variation max(Variation other) {
        return compareTo(other) < 0 ? other : this;
    }
}
