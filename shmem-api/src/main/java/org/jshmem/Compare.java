package org.jshmem;

/**
 * How a wait or test compares an element, on the left, with a value. Comparisons are signed, except on an array's
 * {@link SymmetricLongArray#unsigned() unsigned()} view.
 */
public enum Compare {
    /** Equal ({@code SHMEM_CMP_EQ}). */
    EQ(0b010),
    /** Not equal ({@code SHMEM_CMP_NE}). */
    NE(0b101),
    /** Greater ({@code SHMEM_CMP_GT}). */
    GT(0b100),
    /** Greater or equal ({@code SHMEM_CMP_GE}). */
    GE(0b110),
    /** Less ({@code SHMEM_CMP_LT}). */
    LT(0b001),
    /** Less or equal ({@code SHMEM_CMP_LE}). */
    LE(0b011);

    /** From the lowest bit: holds when less, when equal, when greater. */
    private final int outcomes;

    Compare(int outcomes) {
        this.outcomes = outcomes;
    }

    /** Both are sign-extended, which keeps the unsigned order of narrower types too. */
    boolean holds(long element, long value, boolean unsigned) {
        boolean less = unsigned ? Long.compareUnsigned(element, value) < 0 : element < value;
        return (outcomes & (less ? 0b001 : element == value ? 0b010 : 0b100)) != 0;
    }
}
