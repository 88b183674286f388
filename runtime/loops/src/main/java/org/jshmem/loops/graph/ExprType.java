package org.jshmem.loops.graph;

/** The type of an expression. As in the JVM, a program's booleans, bytes, chars and shorts are ints. */
public enum ExprType {
    /** The result of a comparison: a mask, in vector code. */
    CONDITION(int.class),
    INT(int.class),
    LONG(long.class),
    FLOAT(float.class),
    DOUBLE(double.class),
    REFERENCE(Object.class);

    private final Class<?> storedAs;

    ExprType(Class<?> storedAs) {
        this.storedAs = storedAs;
    }

    public static ExprType of(Class<?> type) {
        if (!type.isPrimitive()) {
            return REFERENCE;
        }
        return type == long.class ? LONG : type == float.class ? FLOAT : type == double.class ? DOUBLE : INT;
    }

    /** The element type of a buffer that holds such values. */
    public Class<?> storedAs() {
        return storedAs;
    }

    public boolean isWide() {
        return this == LONG || this == DOUBLE;
    }

    public boolean isFloatingPoint() {
        return this == FLOAT || this == DOUBLE;
    }
}
