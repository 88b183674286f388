package org.jshmem.loops.reader;

import static org.jshmem.loops.graph.ExprType.DOUBLE;
import static org.jshmem.loops.graph.ExprType.INT;
import static org.jshmem.loops.graph.ExprType.LONG;

import java.lang.classfile.Opcode;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Locale;
import org.jshmem.loops.graph.Expr;
import org.jshmem.loops.graph.ExprGraph;
import org.jshmem.loops.graph.ExprType;
import org.jshmem.loops.graph.Operator;
import org.jspecify.annotations.Nullable;

/**
 * Reads arithmetic. It uses only operations that are instructions on every common vector unit, since the Vector API
 * does any other a hundred times slower than a plain loop. The rest become calls for each point.
 */
final class MathReader {
    private final Reading reading;

    MathReader(Reading reading) {
        this.reading = reading;
    }

    Expr binary(PathCondition path, Opcode opcode, Expr a, Expr b) {
        String name = opcode.name().substring(1);
        return switch (name) {
            case "DIV", "REM" -> divide(path, Operator.valueOf(name), a, b);
            case "SHL" -> graph().apply(Operator.LSHL, a, graph().convert(b, a.type));
            case "SHR" -> graph().apply(Operator.ASHR, a, graph().convert(b, a.type));
            case "USHR" -> graph().apply(Operator.LSHR, a, graph().convert(b, a.type));
            default -> graph().apply(Operator.valueOf(name), a, b);
        };
    }

    Expr convert(Expr value, Class<?> to) {
        ExprType type = ExprType.of(to);
        if (to == char.class) {
            return graph().apply(Operator.AND, value, graph().integer(0xFFFF));
        }
        if (to == byte.class || to == short.class) {
            Expr unused = graph().integer(to == byte.class ? 24 : 16);
            return graph().apply(Operator.ASHR, graph().apply(Operator.LSHL, value, unused), unused);
        }
        boolean betweenLongAndReal =
                (type == LONG && value.type.isFloatingPoint()) || (value.type == LONG && type.isFloatingPoint());
        if (value.varies() && betweenLongAndReal) {
            return reading.calls.routine(new PathCondition(graph()), to.getName() + "Value", List.of(value));
        }
        return graph().convert(value, type);
    }

    /** The vector form of a static method of Math, StrictMath or a number's class, or null if it has none. */
    @Nullable
    Expr function(Method method, List<Expr> arguments) {
        ExprGraph graph = graph();
        Expr x = arguments.getFirst();
        Expr last = arguments.getLast();
        return switch (method.getName()) {
            case "min", "max", "fma", "sqrt" ->
                graph.apply(
                        Operator.valueOf(method.getName().toUpperCase(Locale.ROOT)), arguments.toArray(new Expr[0]));
            case "abs" -> x.type == LONG ? graph.apply(Operator.MAX, x, negative(x)) : graph.apply(Operator.ABS, x);
            case "signum" -> x.type.isFloatingPoint() ? signum(x) : null;
            case "copySign" -> {
                Expr size = graph.apply(Operator.ABS, x);
                // StrictMath takes every NaN as positive.
                Expr counts = method.getDeclaringClass() == Math.class ? graph.always : isNumber(last);
                yield graph.select(graph.and(counts, graph.isNegative(last)), negative(size), size);
            }
            // Every JVM's pow treats this case so.
            case "pow" -> last.equals(graph.real(DOUBLE, 2)) ? graph.apply(Operator.MUL, x, x) : null;
            case "isNaN" -> asInt(graph.not(isNumber(x)));
            case "isFinite" -> asInt(compareWithInfinity(Operator.LT, x));
            case "isInfinite" -> asInt(compareWithInfinity(Operator.EQ, x));
            default -> null;
        };
    }

    Expr asInt(Expr condition) {
        return graph().select(condition, graph().integer(1), graph().integer(0));
    }

    private Expr divide(PathCondition path, Operator operator, Expr a, Expr b) {
        ExprGraph graph = graph();
        boolean varies = a.varies() || b.varies();
        if (varies && (a.type == LONG || (operator == Operator.REM && a.type != INT))) {
            return reading.calls.routine(path, operator == Operator.DIV ? "quotient" : "remainder", List.of(a, b));
        }
        if (!a.type.isFloatingPoint()) {
            reading.failIf(path, graph.compare(Operator.EQ, b, graph.constant(b.type, 0)));
        }
        if (!varies || a.type != INT) {
            return graph.apply(operator, a, b);
        }
        // A quotient of ints is never so near a whole number that rounding it to a double reaches that.
        Expr real = graph.apply(Operator.DIV, graph.convert(a, DOUBLE), graph.convert(b, DOUBLE));
        Expr byMinusOne = graph.compare(Operator.EQ, b, graph.integer(-1));
        Expr quotient = graph.select(byMinusOne, negative(a), graph.convert(real, INT));
        return operator == Operator.DIV
                ? quotient
                : graph.apply(Operator.SUB, a, graph.apply(Operator.MUL, quotient, b));
    }

    private Expr signum(Expr x) {
        ExprGraph graph = graph();
        Expr zero = graph.real(x.type, 0);
        Expr notPositive = graph.select(graph.compare(Operator.LT, x, zero), graph.real(x.type, -1), x);
        return graph.select(graph.compare(Operator.LT, zero, x), graph.real(x.type, 1), notPositive);
    }

    private Expr compareWithInfinity(Operator comparison, Expr x) {
        return graph().compare(
                        comparison, graph().apply(Operator.ABS, x), graph().real(x.type, Double.POSITIVE_INFINITY));
    }

    private Expr isNumber(Expr x) {
        return graph().compare(Operator.EQ, x, x);
    }

    private Expr negative(Expr x) {
        return graph().apply(Operator.NEG, x);
    }

    private ExprGraph graph() {
        return reading.graph;
    }
}
