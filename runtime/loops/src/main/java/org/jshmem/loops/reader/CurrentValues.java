package org.jshmem.loops.reader;

import org.jshmem.loops.graph.Expr;
import org.jspecify.annotations.Nullable;

/** The values that expressions have in the run for which a body is being read. They must be fixed in that run. */
public interface CurrentValues {
    long bits(Expr number);

    @Nullable
    Object object(Expr reference);
}
