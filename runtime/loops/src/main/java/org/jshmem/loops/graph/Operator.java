package org.jshmem.loops.graph;

/** What an expression computes. Where it is not obvious, the comment lists the inputs, and then the detail. */
public enum Operator {
    // Arithmetic, with Java's meaning. AND, OR and NOT also combine conditions.
    ADD,
    SUB,
    MUL,
    DIV,
    REM,
    NEG,
    ABS,
    SQRT,
    MIN,
    MAX,
    FMA,
    AND,
    OR,
    XOR,
    NOT,
    LSHL,
    ASHR,
    LSHR,
    CONVERT,
    LT,
    LE,
    EQ,
    /** Whether a floating-point number's sign bit is set. */
    IS_NEGATIVE,
    /** A condition, the value if it holds, and the value if not. */
    SELECT,

    /** Its bits. The one constant reference is null. */
    CONSTANT,
    /** No inputs; a string or a class that the code names. */
    LITERAL,
    /** The lambda or other object that is the loop's body. */
    BODY,
    /** The axis: 0 for the plane, 1 for the row and 2 for the column. */
    COORDINATE,
    /** The parity of the points in a loop with a colour. */
    COLOUR,
    /** What a formula gives at a point of the other colour. */
    NEUTRAL_RESULT,

    // Reads of the program's objects. Each gives zero where Java would throw, and the reader adds a check.
    /** The object, or null for a static field; the field. */
    FIELD,
    /** An array and an index. */
    ELEMENT,
    LENGTH,
    /** An object; a class. */
    INSTANCE_OF,
    /** An object; the class that it must have exactly. */
    HAS_CLASS,
    /** A grid, and for some queries three offsets; a {@link GridQuery}. */
    GRID_QUERY,

    /** A grid's array, origin, plane stride and row stride, and an offset; a constant to add to that offset. */
    LOAD,
    /** A grid's array, origin, plane stride and row stride, and the value. */
    STORE,
    /** Whether the point reaches the call, and then the arguments; a method, or a field to read. */
    CALL,
    /** Whether the point reaches the read, an array, and what to add to the column to get the index. */
    ELEMENT_AT_COLUMN,
    /** A condition under which the body throws, so that these points must be left to the plain body. */
    FAIL_IF,
    /** Its input, in a buffer or a slot of its own; anything that tells it from other copies. */
    COPY,
    /** A formula's result, of which only the extremes are wanted, and the neutral result. */
    EXTREMES,
    /** No inputs; the {@link RolledLoop}. */
    LOOP,
    /** No inputs; the {@link RolledLoop.Carried} variable, as a round of its loop finds it. */
    CARRIED,
    /** The loop; the variable, as the last round left it. */
    AFTER_LOOP,
    /** No inputs; an object that exists only while the body is read, such as a record that it makes. */
    VIRTUAL;

    public boolean isArithmetic() {
        return compareTo(SELECT) <= 0;
    }
}
