package org.jshmem;

/**
 * How a wait or test compares an element, on the left, with a value. Comparisons are signed, except on an array's
 * {@link SymmetricLongArray#unsigned() unsigned()} view.
 */
public enum Compare {
    /** Equal ({@code SHMEM_CMP_EQ}). */
    EQ,
    /** Not equal ({@code SHMEM_CMP_NE}). */
    NE,
    /** Greater ({@code SHMEM_CMP_GT}). */
    GT,
    /** Greater or equal ({@code SHMEM_CMP_GE}). */
    GE,
    /** Less ({@code SHMEM_CMP_LT}). */
    LT,
    /** Less or equal ({@code SHMEM_CMP_LE}). */
    LE
}
