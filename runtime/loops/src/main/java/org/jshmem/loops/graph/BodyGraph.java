package org.jshmem.loops.graph;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a body does at one point.
 *
 * @param size a bound on the ids of the expressions
 * @param guards conditions on what the body captured, without which this graph does not describe it
 * @param effects checks, loops and calls that may throw, all of which come before any store
 * @param result what a formula gives, in a buffer or as its extremes
 * @param guardsNumbers whether a guard fixes a loop's bound that the program may well change
 */
public record BodyGraph(
        int size,
        List<Expr> guards,
        List<Expr> effects,
        List<Expr> stores,
        @Nullable Expr result,
        boolean guardsNumbers) {
    /**
     * The JIT gives up on a stage with many more. Where a body has more, no store's value is a bare load, which an
     * earlier stage of stores might overwrite.
     */
    public static final int STORES_PER_STAGE = 10;
}
