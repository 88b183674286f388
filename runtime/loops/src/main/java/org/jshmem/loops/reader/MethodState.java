package org.jshmem.loops.reader;

import java.util.ArrayList;
import java.util.List;
import org.jshmem.loops.graph.Expr;
import org.jshmem.loops.graph.ExprGraph;
import org.jspecify.annotations.Nullable;

/** A method's variables and operand stack, for the points on one path. */
final class MethodState {
    /** The local variables, and then the stack, on which a long or double takes one place. Null is no usable value. */
    final List<@Nullable Expr> slots;

    PathCondition path;

    MethodState(List<? extends @Nullable Expr> slots, PathCondition path) {
        this.slots = new ArrayList<>(slots);
        this.path = path;
    }

    void push(Expr value) {
        slots.add(value);
    }

    Expr pop() {
        return usable(slots.removeLast());
    }

    /** The topmost values, the deepest first. */
    List<Expr> pop(int count) {
        List<Expr> values = new ArrayList<>();
        while (values.size() < count) {
            values.addFirst(pop());
        }
        return values;
    }

    Expr local(int slot) {
        return usable(slots.get(slot));
    }

    /** Takes in the points of another path that has come to the same instruction. */
    void merge(ExprGraph graph, MethodState other, boolean alone) {
        Expr isOwn = path.given(other.path);
        Expr isOther = other.path.given(path);
        for (int slot = 0; slot < slots.size(); slot++) {
            Expr own = slots.get(slot);
            Expr theirs = other.slots.get(slot);
            if (own == null || theirs == null || own.type != theirs.type) {
                slots.set(slot, null);
            } else {
                // The older condition is the simpler one.
                boolean byOwn = isOwn.id < isOther.id;
                slots.set(slot, byOwn ? graph.select(isOwn, own, theirs) : graph.select(isOther, theirs, own));
            }
        }
        path = path.or(other.path, alone);
    }

    private static Expr usable(@Nullable Expr value) {
        if (value == null) {
            throw new NotCompilableException(
                    "uses an object that a long loop has replaced in each round",
                    "Keep the loop's results in numbers, or in a record of numbers");
        }
        return value;
    }
}
