package org.jshmem.data;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Writes the Java source of a random formula on {@link LoopFields} in two dimensions. */
final class RandomBodySource {
    private static final String[] TYPES = {"double", "double", "float", "int", "long"};

    private record Variable(String type, String name, boolean assignable) {}

    private final Random random;
    private final List<Variable> variables = new ArrayList<>();
    private final StringBuilder text = new StringBuilder();
    private int names;

    private RandomBodySource(long seed) {
        this.random = new Random(seed);
    }

    /** A lambda that uses the fields {@code s}. */
    static String formula(long seed) {
        RandomBodySource source = new RandomBodySource(seed);
        source.text.append("p -> {\n");
        source.statements(4 + source.random.nextInt(6), 2, false);
        source.text.append("s.x.set(p, s.x.at(p) + " + source.value("double", 2) + ");\n");
        for (Variable variable : source.variables) {
            source.text.append(
                    "if (Double.isFinite(%1$s)) s.y.set(p, s.y.at(p) / 2 + %1$s);\n".formatted(variable.name));
        }
        return source.text + "return " + source.value("int", 2) + ";\n}";
    }

    private void statements(int count, int depth, boolean inLoop) {
        for (int n = 0; n < count; n++) {
            String type = pick(TYPES);
            switch (random.nextInt(depth == 0 ? 6 : 10)) {
                case 0, 1 -> {
                    text.append(type + " v" + names + " = " + value(type, 3) + ";\n");
                    variables.add(new Variable(type, "v" + names++, true));
                }
                case 2, 3 -> assign();
                case 4 -> text.append("s." + pick("x", "y", "g", "alias") + ".set(p, " + value(type, 3) + ");\n");
                case 5 -> text.append("if (" + condition(1) + " && " + condition(1) + ") " + jump(inLoop) + ";\n");
                case 6, 7 -> {
                    text.append("if (" + condition(2) + ") ");
                    block(depth, inLoop);
                    if (random.nextBoolean()) {
                        text.append("else ");
                        block(depth, inLoop);
                    }
                }
                default -> loop(depth);
            }
        }
    }

    private String jump(boolean inLoop) {
        return inLoop && random.nextInt(4) > 0 ? pick("break", "continue") : "return " + value("int", 1);
    }

    private void assign() {
        List<Variable> targets = variables.stream().filter(Variable::assignable).toList();
        if (!targets.isEmpty()) {
            Variable target = targets.get(random.nextInt(targets.size()));
            text.append(target.name + pick(" = ", " += ", " *= ") + value(target.type, 2) + ";\n");
        }
    }

    private void loop(int depth) {
        String counter = "n" + names++;
        String bound = pick("2", "3", "s.count", "34", "p.i()", "p.j() % 7");
        text.append("for (int %1$s = 0; %1$s < %2$s; %1$s++) ".formatted(counter, bound));
        variables.add(new Variable("int", counter, false));
        block(depth, true);
        variables.removeLast();
    }

    private void block(int depth, boolean inLoop) {
        int outer = variables.size();
        text.append("{\n");
        assign();
        statements(1 + random.nextInt(3), depth - 1, inLoop);
        text.append("}\n");
        variables.subList(outer, variables.size()).clear();
    }

    private String condition(int depth) {
        String type = pick(TYPES);
        return switch (random.nextInt(depth == 0 ? 5 : 8)) {
            case 0 -> pick("s.flag", "s.number > 0", "p.i() > 1", "s.flags[p.j()]");
            case 5 -> "!(" + condition(depth - 1) + ")";
            case 6, 7 -> "(" + condition(depth - 1) + pick(" && ", " || ", " || ", " ^ ") + condition(depth - 1) + ")";
            default -> "(" + value(type, 1) + pick(" < ", " <= ", " > ", " >= ", " == ", " != ") + value(type, 1) + ")";
        };
    }

    private String value(String type, int depth) {
        if (depth == 0 || random.nextInt(6) == 0) {
            return leaf(type);
        }
        boolean real = type.equals("double") || type.equals("float");
        String a = value(type, depth - 1);
        String b = value(type, depth - 1);
        return switch (random.nextInt(12)) {
            case 0, 1, 2, 3 -> "(" + a + pick(" + ", " - ", " * ") + b + ")";
            case 4 -> real ? "(" + a + pick(" / ", " / ", " % ") + b + ")" : guardedDivision(a, b);
            case 5 -> "(" + condition(depth - 1) + " ? " + a + " : " + b + ")";
            case 6, 7 -> "((" + type + ") " + value(pick(TYPES), depth - 1) + ")";
            case 8 -> "Math." + pick("min", "max") + "(" + a + ", " + b + ")";
            case 9 -> pick("Math.abs(", "(- ", real ? "Math.signum(" : "(~") + a + ")";
            case 10 ->
                real
                        ? pick(
                                "StrictMath.copySign(" + a + ", " + b + ")",
                                "Math.fma(" + a + ", " + b + ", " + leaf(type) + ")")
                        : "(" + a + pick(" & ", " | ", " ^ ", " << ", " >> ", " >>> ") + b + ")";
            default -> "((" + type + ") " + pick("Math.sqrt(", "StrictMath.exp(", "Math.rint((double) ") + a + "))";
        };
    }

    /**
     * Now and then it has no guard, so that some bodies throw. Its divisor then depends on the point, since a zero that
     * is the same in a whole row sends that row to the plain body even if no point divides by it.
     */
    private String guardedDivision(String a, String b) {
        String dividing = a + pick(" / ", " % ");
        return random.nextInt(12) == 0
                ? "(" + dividing + "(" + b + " + 0 * p.j()))"
                : "(" + b + " == 0 ? 1 : " + dividing + b + ")";
    }

    private String leaf(String type) {
        List<Variable> own = variables.stream().filter(v -> v.type.equals(type)).toList();
        if (!own.isEmpty() && random.nextInt(5) < 2) {
            return own.get(random.nextInt(own.size())).name;
        }
        String offsets = ", " + (random.nextInt(5) - 2) + ", " + (random.nextInt(5) - 2) + ")";
        return switch (type) {
            case "double" ->
                pick(
                        "s.a.at(p" + offsets,
                        "s.b.at(p" + offsets,
                        "s." + pick("x", "y", "alias") + ".at(p)",
                        pick("s.number", "s.doubles[p.j()]", "s.table[p.i()][p.j()]", "s.doubles[p.i()]"),
                        pick("0.0", "(-0.0)", "4.0", "0.1", "Double.NaN"));
            case "float" ->
                pick("s.f.at(p" + offsets, "s.g.at(p)", "s.floats[p.j() + 2]", pick("0.5f", "(-0f)", "3.3f"));
            case "int" ->
                pick(
                        "p.i()",
                        "p.j()",
                        "s.count",
                        "s.ints[p.j()]",
                        "s.ints[(p.j() * 7) % 80]",
                        pick("2", "(-1)", "33", "Integer.MIN_VALUE"));
            default -> pick("s.longs[p.j()]", "s.longs[5]", "((long) p.j())", pick("3L", "Long.MIN_VALUE"));
        };
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
