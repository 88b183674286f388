package org.jshmem;

import org.jshmem.collectives.Operator;

/**
 * How a reduction or scan combines elements. Integers wrap on overflow, as in Java. They are signed, except in an array's
 * {@link SymmetricLongArray#unsigned() unsigned()} view and in {@link Team#reduceUnsigned(ReduceOp, long)}.
 */
public enum ReduceOp {
    /** The sum. */
    SUM(Operator.SUM),
    /** The product. */
    PROD(Operator.PROD),
    /** The smallest, as by {@link Math#min}. */
    MIN(Operator.MIN),
    /** The largest, as by {@link Math#max}. */
    MAX(Operator.MAX),
    /** Bitwise and; for integers only. */
    AND(Operator.AND),
    /** Bitwise or; for integers only. */
    OR(Operator.OR),
    /** Bitwise exclusive or; for integers only. */
    XOR(Operator.XOR);

    final Operator operator;

    ReduceOp(Operator operator) {
        this.operator = operator;
    }

    Operator unsignedOperator() {
        return switch (this) {
            case MIN -> Operator.MIN_UNSIGNED;
            case MAX -> Operator.MAX_UNSIGNED;
            default -> operator;
        };
    }
}
