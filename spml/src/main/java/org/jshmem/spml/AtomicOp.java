package org.jshmem.spml;

/** An atomic operation on a word of 4 or 8 bytes. The order is part of the TCP protocol. */
public enum AtomicOp {
    FETCH,
    SET,
    ADD,
    AND,
    OR,
    XOR,
    /** Compares raw bits. */
    COMPARE_SWAP,
    /** Adds as float or double, by the word's width. */
    FLOAT_ADD
}
