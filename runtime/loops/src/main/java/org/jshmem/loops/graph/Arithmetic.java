package org.jshmem.loops.graph;

/**
 * Computes arithmetic on single values, for constants and for what is the same at every point. A value is kept in a
 * long: an int with its sign extended, a condition as 0 or 1, and a float or double as its raw bits.
 */
public final class Arithmetic {
    private Arithmetic() {}

    /**
     * An integer division by zero gives zero, since the reader checks for it.
     *
     * @param from the type of the first input
     */
    public static long apply(Operator operator, ExprType type, ExprType from, long a, long b, long c) {
        if (operator == Operator.SELECT) {
            return a != 0 ? b : c;
        }
        if (operator == Operator.CONVERT) {
            return convert(type, from, a);
        }
        if (from.isFloatingPoint()) {
            return onFloatingPoint(operator, from, toDouble(from, a), toDouble(from, b), toDouble(from, c));
        }
        long result = onIntegers(operator, from, a, b);
        return type == ExprType.LONG ? result : (int) result;
    }

    public static double toDouble(ExprType type, long bits) {
        return type == ExprType.FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }

    public static long toBits(ExprType type, double value) {
        return type == ExprType.FLOAT ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits(value);
    }

    private static long convert(ExprType to, ExprType from, long bits) {
        if (from.isFloatingPoint()) {
            double value = toDouble(from, bits);
            return to.isFloatingPoint() ? toBits(to, value) : to == ExprType.LONG ? (long) value : (int) value;
        }
        return switch (to) {
            case FLOAT -> Float.floatToRawIntBits((float) bits);
            case DOUBLE -> Double.doubleToRawLongBits((double) bits);
            case LONG -> bits;
            default -> (int) bits;
        };
    }

    /** A double has over twice a float's digits, so rounding twice gives the float result, except in an fma. */
    private static long onFloatingPoint(Operator operator, ExprType type, double a, double b, double c) {
        return switch (operator) {
            case ADD -> toBits(type, a + b);
            case SUB -> toBits(type, a - b);
            case MUL -> toBits(type, a * b);
            case DIV -> toBits(type, a / b);
            case REM -> toBits(type, a % b);
            case NEG -> toBits(type, -a);
            case ABS -> toBits(type, Math.abs(a));
            case SQRT -> toBits(type, Math.sqrt(a));
            case MIN -> toBits(type, Math.min(a, b));
            case MAX -> toBits(type, Math.max(a, b));
            case FMA ->
                toBits(type, type == ExprType.FLOAT ? Math.fma((float) a, (float) b, (float) c) : Math.fma(a, b, c));
            case LT -> a < b ? 1 : 0;
            case LE -> a <= b ? 1 : 0;
            case EQ -> a == b ? 1 : 0;
            case IS_NEGATIVE -> Double.doubleToRawLongBits(a) >>> 63;
            default -> throw new IllegalArgumentException(operator + " on a " + type);
        };
    }

    private static long onIntegers(Operator operator, ExprType type, long a, long b) {
        int shift = (int) b & (type == ExprType.LONG ? 63 : 31);
        return switch (operator) {
            case ADD -> a + b;
            case SUB -> a - b;
            case MUL -> a * b;
            case DIV -> b == 0 ? 0 : a / b;
            case REM -> b == 0 ? 0 : a % b;
            case NEG -> -a;
            case ABS -> Math.abs(a);
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            case NOT -> a ^ 1;
            case LSHL -> a << shift;
            case ASHR -> a >> shift;
            case LSHR -> (type == ExprType.LONG ? a : a & 0xFFFF_FFFFL) >>> shift;
            case LT -> a < b ? 1 : 0;
            case LE -> a <= b ? 1 : 0;
            case EQ -> a == b ? 1 : 0;
            default -> throw new IllegalArgumentException(operator + " on a " + type);
        };
    }
}
