package org.jshmem.loops;

/** What a loop's caller wants of the numbers that its body returns. */
public enum LoopResult {
    /** The body returns nothing. */
    NONE,
    EACH,
    /** Any of them, as long as the least, the greatest and a NaN, if there is one, are among those. */
    EXTREMES
}
