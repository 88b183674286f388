package org.jshmem.loops.graph;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A node of an {@link ExprGraph}, which makes each only once, so equal expressions are the same object. */
public final class Expr {
    /** Greater than the id of every input. */
    public final int id;

    public final Operator operator;
    public final ExprType type;
    public final List<Expr> inputs;
    public final Variation variation;

    /** The innermost loop in each round of which this must be computed anew, or null. */
    public final @Nullable RolledLoop loop;

    private final @Nullable Object detail;

    Expr(
            int id,
            Operator operator,
            ExprType type,
            List<Expr> inputs,
            @Nullable Object detail,
            Variation variation,
            @Nullable RolledLoop loop) {
        this.id = id;
        this.operator = operator;
        this.type = type;
        this.inputs = inputs;
        this.detail = detail;
        this.variation = variation;
        this.loop = loop;
    }

    public Expr input(int index) {
        return inputs.get(index);
    }

    public boolean hasDetail(Class<?> kind) {
        return kind.isInstance(detail);
    }

    public <T> T detail(Class<T> kind) {
        return kind.cast(Objects.requireNonNull(detail));
    }

    /** A constant's value, as {@link Arithmetic} keeps it. */
    public long bits() {
        return detail(Long.class);
    }

    public boolean isConstant() {
        return operator == Operator.CONSTANT;
    }

    public boolean is(long bits) {
        return isConstant() && bits() == bits;
    }

    /** Whether it may differ between the lanes of a vector. */
    public boolean varies() {
        return variation == Variation.POINT;
    }

    /** Whether its value is known before a run starts. */
    public boolean isFixedInRun() {
        return variation.compareTo(Variation.RUN) <= 0;
    }

    /**
     * Adds it to a set after all that it needs, and reports each that is new. It does not recurse, since an unrolled
     * loop makes a chain of thousands.
     */
    public void addInOrder(Set<Expr> done, Function<Expr, List<Expr>> needs, Consumer<Expr> added) {
        Deque<Expr> open = new ArrayDeque<>();
        Deque<Iterator<Expr>> needed = new ArrayDeque<>();
        needed.push(List.of(this).iterator());
        while (needed.element().hasNext() || !open.isEmpty()) {
            if (needed.element().hasNext()) {
                Expr next = needed.element().next();
                if (!done.contains(next)) {
                    open.push(next);
                    needed.push(needs.apply(next).iterator());
                }
            } else {
                needed.pop();
                Expr finished = open.pop();
                if (done.add(finished)) {
                    added.accept(finished);
                }
            }
        }
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(("v" + id + " = " + type + " " + operator).toLowerCase(Locale.ROOT));
        inputs.forEach(input -> text.append(input.isConstant() ? " " + input.constantText() : " v" + input.id));
        if (detail != null && operator != Operator.COPY) {
            text.append(" [").append(isConstant() ? constantText() : detail).append(']');
        }
        return text.toString();
    }

    private String constantText() {
        return type.isFloatingPoint() ? Double.toString(Arithmetic.toDouble(type, bits())) : Long.toString(bits());
    }
}
