package org.jshmem.loops.graph;

import static org.jshmem.loops.graph.ExprType.CONDITION;
import static org.jshmem.loops.graph.ExprType.REFERENCE;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes expressions. It makes each only once, folds constants, and applies those identities that hold for every value,
 * NaN and -0.0 included.
 */
public final class ExprGraph {
    /** The keys are lists, since a record's first hashCode costs tens of milliseconds. */
    private final Map<List<@Nullable Object>, Expr> made = new HashMap<>();

    public final Expr always = constant(CONDITION, 1);
    public final Expr never = constant(CONDITION, 0);
    public final Expr nullReference = constant(REFERENCE, 0);

    public int size() {
        return made.size();
    }

    public Expr constant(ExprType type, long bits) {
        return make(Operator.CONSTANT, type, List.of(), bits, Variation.CONSTANT, null);
    }

    public Expr integer(int value) {
        return constant(ExprType.INT, value);
    }

    public Expr real(ExprType type, double value) {
        return constant(type, Arithmetic.toBits(type, value));
    }

    public Expr literal(Object value) {
        return node(Operator.LITERAL, REFERENCE, Variation.RUN, value);
    }

    /** An expression that varies as much as its inputs, and at least as much as is given. */
    public Expr node(Operator operator, ExprType type, Variation least, @Nullable Object detail, Expr... inputs) {
        Variation variation = least;
        RolledLoop loop = null;
        for (Expr input : inputs) {
            variation = variation.max(input.variation);
            loop = RolledLoop.inner(loop, input.loop);
        }
        return make(operator, type, List.of(inputs), detail, variation, loop);
    }

    /** Stands for an object that the body makes, within that loop if there is one. */
    public Expr virtual(Object object, @Nullable RolledLoop loop) {
        return make(Operator.VIRTUAL, REFERENCE, List.of(), object, Variation.POINT, loop);
    }

    /** Arithmetic whose result has the type of its first input. */
    public Expr apply(Operator operator, Expr... inputs) {
        Expr a = inputs[0];
        Expr b = inputs[inputs.length - 1];
        if (inputs.length == 2 && !(a.isConstant() && b.isConstant())) {
            if (isCommutative(operator) && (a.isConstant() || (!b.isConstant() && b.id < a.id))) {
                return apply(operator, b, a);
            }
            if (b.is(0) && !a.type.isFloatingPoint() && (operator == Operator.ADD || operator == Operator.SUB)) {
                return a;
            }
            if (operator == Operator.DIV && hasExactReciprocal(b)) {
                return apply(Operator.MUL, a, real(b.type, 1 / Arithmetic.toDouble(b.type, b.bits())));
            }
        }
        return fold(operator, a.type, inputs);
    }

    public Expr convert(Expr value, ExprType type) {
        if (value.type == type) {
            return value;
        }
        // A float that was widened only to be narrowed again, as by a FloatGrid's set, stays a float throughout.
        if (type == ExprType.FLOAT && value.type == ExprType.DOUBLE && isWidenedFloat(value)) {
            return value.operator == Operator.SELECT
                    ? select(value.input(0), convert(value.input(1), type), convert(value.input(2), type))
                    : value.isConstant() ? fold(Operator.CONVERT, type, value) : value.input(0);
        }
        return fold(Operator.CONVERT, type, value);
    }

    /** LT, LE or EQ. */
    public Expr compare(Operator operator, Expr a, Expr b) {
        // This turns a boolean variable back into the condition that it came from.
        if (b.isConstant() && a.operator == Operator.SELECT && isChoiceOfConstants(a, 4)) {
            return select(a.input(0), compare(operator, a.input(1), b), compare(operator, a.input(2), b));
        }
        if (a.equals(b) && !a.type.isFloatingPoint()) {
            return operator == Operator.LT ? never : always;
        }
        return fold(operator, CONDITION, a, b);
    }

    public Expr isNegative(Expr value) {
        return fold(Operator.IS_NEGATIVE, CONDITION, value);
    }

    public Expr not(Expr a) {
        return a.operator == Operator.NOT ? a.input(0) : fold(Operator.NOT, CONDITION, a);
    }

    public Expr and(Expr a, Expr b) {
        return junction(Operator.AND, a, b, always, never);
    }

    public Expr or(Expr a, Expr b) {
        return junction(Operator.OR, a, b, never, always);
    }

    public Expr select(Expr condition, Expr then, Expr otherwise) {
        if (condition.isConstant() || then.equals(otherwise)) {
            return condition.is(1) ? then : otherwise;
        }
        if (condition.operator == Operator.NOT) {
            return select(condition.input(0), otherwise, then);
        }
        if (then.operator == Operator.SELECT && then.input(0).equals(condition)) {
            return select(condition, then.input(1), otherwise);
        }
        if (otherwise.operator == Operator.SELECT && otherwise.input(0).equals(condition)) {
            return select(condition, then, otherwise.input(2));
        }
        if (then.type == CONDITION) {
            return or(and(condition, then), and(not(condition), otherwise));
        }
        return node(Operator.SELECT, then.type, Variation.RUN, null, condition, then, otherwise);
    }

    /** The value in a buffer, if it varies. Steps other than vector stages read only buffers and slots. */
    public Expr buffered(Expr value) {
        return switch (value.operator) {
            case COPY, CALL, ELEMENT_AT_COLUMN, CARRIED, AFTER_LOOP -> value;
            default -> value.varies() ? node(Operator.COPY, value.type, Variation.POINT, null, value) : value;
        };
    }

    Expr make(
            Operator operator,
            ExprType type,
            List<Expr> inputs,
            @Nullable Object detail,
            Variation variation,
            @Nullable RolledLoop loop) {
        List<@Nullable Object> key = Arrays.<@Nullable Object>asList(operator, type, inputs, detail, variation);
        Expr expr = made.get(key);
        if (expr == null) {
            expr = new Expr(made.size(), operator, type, inputs, detail, variation, loop);
            made.put(key, expr);
        }
        return expr;
    }

    private Expr junction(Operator operator, Expr a, Expr b, Expr neutral, Expr decisive) {
        if (a.equals(neutral) || a.equals(b)) {
            return b;
        }
        if (b.equals(neutral)) {
            return a;
        }
        if (a.equals(decisive) || b.equals(decisive) || isNegation(a, b) || isNegation(b, a)) {
            return decisive;
        }
        return apply(operator, a, b);
    }

    private Expr fold(Operator operator, ExprType type, Expr... inputs) {
        long[] bits = new long[3];
        for (int n = 0; n < inputs.length; n++) {
            if (!inputs[n].isConstant()) {
                return node(operator, type, Variation.RUN, null, inputs);
            }
            bits[n] = inputs[n].bits();
        }
        return constant(type, Arithmetic.apply(operator, type, inputs[0].type, bits[0], bits[1], bits[2]));
    }

    private static boolean isNegation(Expr a, Expr of) {
        return a.operator == Operator.NOT && a.input(0).equals(of);
    }

    private static boolean isCommutative(Operator operator) {
        return switch (operator) {
            case ADD, MUL, MIN, MAX, AND, OR, XOR -> true;
            default -> false;
        };
    }

    private static boolean hasExactReciprocal(Expr divisor) {
        if (!divisor.isConstant() || !divisor.type.isFloatingPoint()) {
            return false;
        }
        double size = Math.abs(Arithmetic.toDouble(divisor.type, divisor.bits()));
        return size == Math.scalb(1.0, Math.clamp(Math.getExponent(size), -100, 100));
    }

    private static boolean isWidenedFloat(Expr value) {
        return value.operator == Operator.SELECT
                ? isWidenedFloatLeaf(value.input(1)) && isWidenedFloatLeaf(value.input(2))
                : isWidenedFloatLeaf(value);
    }

    private static boolean isWidenedFloatLeaf(Expr value) {
        return value.isConstant() || (value.operator == Operator.CONVERT && value.input(0).type == ExprType.FLOAT);
    }

    private static boolean isChoiceOfConstants(Expr value, int depth) {
        return value.isConstant()
                || (depth > 0
                        && value.operator == Operator.SELECT
                        && isChoiceOfConstants(value.input(1), depth - 1)
                        && isChoiceOfConstants(value.input(2), depth - 1));
    }
}
