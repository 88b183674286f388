package org.jshmem.loops.reader;

import org.jshmem.loops.graph.Expr;
import org.jshmem.loops.graph.ExprGraph;
import org.jspecify.annotations.Nullable;

/** Which points reach an instruction: the chain of the branches that they took. The chains of a body form a tree. */
final class PathCondition {
    private final ExprGraph graph;
    private final @Nullable PathCondition parent;
    private final Expr term;

    /** The conjunction of the whole chain. */
    final Expr exact;

    /** The conjunction of those terms that are the same in all lanes. It holds wherever the exact one does. */
    final Expr uniform;

    final int depth;

    /** Whether some of its points have merged with points from outside it. */
    private boolean leaked;

    /** All points. */
    PathCondition(ExprGraph graph) {
        this.graph = graph;
        this.parent = null;
        this.depth = 0;
        this.term = graph.always;
        this.exact = graph.always;
        this.uniform = graph.always;
    }

    private PathCondition(PathCondition parent, Expr term) {
        this.graph = parent.graph;
        this.parent = parent;
        this.depth = parent.depth + 1;
        this.term = term;
        this.exact = graph.and(parent.exact, term);
        this.uniform = term.varies() ? parent.uniform : graph.and(parent.uniform, term);
    }

    PathCondition and(Expr condition) {
        return new PathCondition(this, condition);
    }

    boolean isWithin(PathCondition outer) {
        return (depth > outer.depth && parent != null) ? parent.isWithin(outer) : equals(outer);
    }

    PathCondition commonAncestor(PathCondition other) {
        if (other.depth > depth) {
            return other.commonAncestor(this);
        }
        return equals(other) || parent == null ? this : parent.commonAncestor(other);
    }

    /** Which of another path's points are on this one. */
    Expr given(PathCondition other) {
        return other.isWithin(this) || parent == null ? graph.always : graph.and(parent.given(other), term);
    }

    /**
     * The points of both paths.
     *
     * @param alone whether no other points are left within the two paths' common ancestor
     */
    PathCondition or(PathCondition other, boolean alone) {
        PathCondition common = commonAncestor(other);
        if (alone && !common.leaked) {
            // So the code after an if and its else, however tangled, runs under the condition that came before them.
            return common;
        }
        leakUpTo(common);
        other.leakUpTo(common);
        return common.and(graph.or(given(common), other.given(common)));
    }

    private void leakUpTo(PathCondition ancestor) {
        if (!equals(ancestor) && parent != null) {
            leaked = true;
            parent.leakUpTo(ancestor);
        }
    }
}
