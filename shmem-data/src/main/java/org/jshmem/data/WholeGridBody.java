package org.jshmem.data;

/**
 * The body of one of a grid's own operations. It is compiled as a program's is. Until then it has a plain loop of its
 * own, which needs no checks.
 */
@SuppressWarnings("serial") // None is ever serialized.
abstract class WholeGridBody implements PointLoop.Body {
    /** The object whose class decides what the body computes. */
    Object code() {
        return this;
    }

    boolean isCompilable() {
        return true;
    }

    /** Completes "the loop", in the list of loops. */
    abstract String describe();

    abstract void runPlain(PlainRows plain, int plane, int firstRow, int rows, int column, int columns);
}
