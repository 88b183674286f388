package org.jshmem.loops.reader;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jshmem.loops.LoopForm;
import org.jshmem.loops.graph.Expr;
import org.jshmem.loops.graph.ExprGraph;
import org.jshmem.loops.graph.ExprType;
import org.jshmem.loops.graph.Operator;
import org.jshmem.loops.graph.RolledLoop;
import org.jshmem.loops.graph.Variation;
import org.jspecify.annotations.Nullable;

/** What the parts of the reader share during one reading of a body, and what that has found so far. */
final class Reading {
    private static final int MAX_INSTRUCTIONS = 200_000;

    final ExprGraph graph;
    final LoopForm form;
    final CurrentValues current;
    final ProgramClasses classes;
    final ReadingPlan plan;
    final ObjectReader objects = new ObjectReader(this);
    final GridReader grids = new GridReader(this);
    final CallReader calls = new CallReader(this);
    final MathReader math = new MathReader(this);

    /** Every place that the body can write, other than its variables. */
    final List<MemoryCell> cells = new ArrayList<>();

    final Set<Expr> guards = new LinkedHashSet<>();
    final Set<Expr> effects = new LinkedHashSet<>();

    /** The innermost rolled loop that is being read. */
    @Nullable
    RolledLoop loop;

    boolean guardsNumbers;
    int instructionsRead;

    private final FixedBounds fixedBounds;

    Reading(
            ExprGraph graph,
            LoopForm form,
            CurrentValues current,
            ProgramClasses classes,
            ReadingPlan plan,
            FixedBounds fixedBounds) {
        this.graph = graph;
        this.form = form;
        this.current = current;
        this.classes = classes;
        this.plan = plan;
        this.fixedBounds = fixedBounds;
    }

    void countInstruction() {
        if (++instructionsRead > MAX_INSTRUCTIONS) {
            throw new NotCompilableException(
                    "has more than " + MAX_INSTRUCTIONS + " instructions, with its calls and short loops written out",
                    "Split it into several loops");
        }
    }

    /** The value as it is now, which becomes a guard: the graph will hold only while it stays so. */
    Expr fix(Expr value) {
        if (value.isConstant()) {
            return value;
        }
        Expr now = graph.constant(value.type, current.bits(value));
        guards.add(
                value.type == ExprType.CONDITION
                        ? graph.select(now, value, graph.not(value))
                        : graph.compare(Operator.EQ, value, now));
        return now;
    }

    /** Whether to {@link #fix} a loop's test, so that the loop can be unrolled. */
    boolean mayFixBound(Expr test) {
        if (fixedBounds == FixedBounds.NONE) {
            return false;
        }
        boolean onNumber = readsNumber(test, new HashSet<>());
        guardsNumbers |= onNumber && fixedBounds == FixedBounds.ALL;
        return !onNumber || fixedBounds == FixedBounds.ALL;
    }

    /** Notes that the body throws at those points on the path for which the condition holds. */
    void failIf(PathCondition path, Expr condition) {
        // A check that is the same in all lanes costs nothing if it ignores which lanes get there. Where it then fails
        // for none of them, the plain body merely runs.
        boolean byLane = condition.varies() || condition.isConstant();
        Expr fails = graph.and(byLane ? path.exact : path.uniform, condition);
        if (!fails.is(0)) {
            addEffect(graph.node(Operator.FAIL_IF, ExprType.CONDITION, Variation.RUN, null, graph.buffered(fails)));
        }
    }

    void addEffect(Expr effect) {
        Collection<Expr> ofScope = loop == null ? effects : loop.effects;
        ofScope.add(effect);
    }

    /** Whether it depends on a number that the program holds, as opposed to the lengths of its arrays. */
    private static boolean readsNumber(Expr value, Set<Expr> seen) {
        if (value.type == ExprType.REFERENCE || value.operator == Operator.LENGTH || !seen.add(value)) {
            return false;
        }
        if (!value.operator.isArithmetic()) {
            return !value.isConstant();
        }
        return value.inputs.stream().anyMatch(input -> readsNumber(input, seen));
    }
}
