package org.jshmem.collectives;

/** How a reduction combines two elements. The bitwise and unsigned operators take integers only. */
public enum ReduceOperator {
    SUM,
    PROD,
    MIN,
    MAX,
    AND,
    OR,
    XOR,
    MIN_UNSIGNED,
    MAX_UNSIGNED
}
