package org.jshmem.loops.reader;

import org.jshmem.loops.graph.Expr;
import org.jshmem.loops.graph.ExprGraph;

/** A place that a body writes: a grid at the current point, or a field or element of an object that the body made. */
final class MemoryCell {
    /** Names the same place in every reading of the body. */
    final Object key;

    /** The points for which the place exists. */
    private final PathCondition scope;

    Expr value;

    MemoryCell(Object key, PathCondition scope, Expr value) {
        this.key = key;
        this.scope = scope;
        this.value = value;
    }

    void write(ExprGraph graph, PathCondition path, Expr written) {
        value = graph.select(path.given(scope), written, value);
    }
}
