package org.jshmem.loops.graph;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A loop within a body that is not unrolled. A whole block of points goes through each round together, and there is
 * another round while {@link #continues} holds for any of them. There is always a first round.
 */
public final class RolledLoop {
    /** A variable that one round leaves to the next. */
    public static final class Carried {
        public final Expr value;
        public final Expr first;
        private final ExprGraph graph;
        private @Nullable Expr next;

        private Carried(ExprGraph graph, RolledLoop loop, Expr first, Variation variation) {
            this.graph = graph;
            this.value = graph.make(Operator.CARRIED, first.type, List.of(), this, variation, loop);
            this.first = graph.make(Operator.COPY, first.type, List.of(first), this, variation, loop.outer);
        }

        public void setNext(Expr next) {
            this.next = graph.make(Operator.COPY, value.type, List.of(next), value, value.variation, value.loop);
        }

        public Expr next() {
            return Objects.requireNonNull(next);
        }

        @Override
        public String toString() {
            return "from v" + first.id;
        }
    }

    public final @Nullable RolledLoop outer;

    /** Stands for running the loop. */
    public final Expr node;

    /** What each round must compute even if nothing uses it, because it may throw. */
    public final List<Expr> effects = new ArrayList<>();

    private final ExprGraph graph;
    private final int depth;
    private @Nullable Expr continues;

    public RolledLoop(ExprGraph graph, @Nullable RolledLoop outer) {
        this.graph = graph;
        this.outer = outer;
        this.depth = outer == null ? 1 : outer.depth + 1;
        this.node = graph.make(Operator.LOOP, ExprType.INT, List.of(), this, Variation.POINT, outer);
    }

    static @Nullable RolledLoop inner(@Nullable RolledLoop a, @Nullable RolledLoop b) {
        return a == null || (b != null && b.depth > a.depth) ? b : a;
    }

    public Carried carry(Expr first, Variation variation) {
        return new Carried(graph, this, first, variation.max(first.variation).max(Variation.ROW));
    }

    public Expr after(Carried variable) {
        Expr value = variable.value;
        return graph.make(Operator.AFTER_LOOP, value.type, List.of(node), variable, value.variation, outer);
    }

    public void continueWhile(Expr condition) {
        Variation variation = condition.variation.max(Variation.ROW);
        continues = graph.make(Operator.COPY, ExprType.CONDITION, List.of(condition), this, variation, this);
    }

    public Expr continues() {
        return Objects.requireNonNull(continues);
    }

    @Override
    public String toString() {
        return "depth " + depth;
    }
}
