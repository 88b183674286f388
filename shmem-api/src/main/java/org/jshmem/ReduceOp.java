package org.jshmem;

import org.jshmem.collectives.ReduceOperator;

/**
 * How a reduction or scan combines elements. Integers wrap on overflow, as in Java. They are signed, except in an array's
 * {@link SymmetricLongArray#unsigned() unsigned()} view and in {@link Team#reduceUnsigned(ReduceOp, long)}.
 */
public enum ReduceOp {
    /** The sum. */
    SUM(ReduceOperator.SUM),
    /** The product. */
    PROD(ReduceOperator.PROD),
    /** The smallest, as by {@link Math#min}. */
    MIN(ReduceOperator.MIN),
    /** The largest, as by {@link Math#max}. */
    MAX(ReduceOperator.MAX),
    /** Bitwise and; for integers only. */
    AND(ReduceOperator.AND),
    /** Bitwise or; for integers only. */
    OR(ReduceOperator.OR),
    /** Bitwise exclusive or; for integers only. */
    XOR(ReduceOperator.XOR);

    final ReduceOperator operator;

    ReduceOp(ReduceOperator operator) {
        this.operator = operator;
    }

    ReduceOperator unsignedOperator() {
        return switch (this) {
            case MIN -> ReduceOperator.MIN_UNSIGNED;
            case MAX -> ReduceOperator.MAX_UNSIGNED;
            default -> operator;
        };
    }
}
