package org.jshmem.loops.code;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jshmem.loops.GridAccess;
import org.jshmem.loops.graph.Expr;
import org.jshmem.loops.graph.Operator;
import org.jshmem.loops.graph.RolledLoop.Carried;

/** Where the buffers of a loop's expressions lie in a {@link LoopFrame}, and so how many points a block has. */
final class BufferLayout {
    /** The buffers should fit the first-level cache, unless blocks would be too short to repay a stage's start. */
    private static final int CACHE_BYTES = 24 * 1024;

    private static final int MIN_BLOCK = 256;
    private static final int MAX_BLOCK = 1024;

    private final Map<Expr, Integer> positions = new HashMap<>();
    private final Map<Class<?>, Integer> counts = new HashMap<>();

    void add(Expr value) {
        positions.computeIfAbsent(holder(value), _ -> counts.merge(value.type.storedAs(), 1, Integer::sum) - 1);
    }

    boolean has(Expr value) {
        return positions.containsKey(holder(value));
    }

    /** Only once all buffers have been added. */
    int offset(Expr value) {
        return GridAccess.SLACK
                + Objects.requireNonNull(positions.get(holder(value))) * (blockPoints() + GridAccess.SLACK);
    }

    int length(Class<?> elementType) {
        return counts.containsKey(elementType)
                ? GridAccess.SLACK + counts.get(elementType) * (blockPoints() + GridAccess.SLACK)
                : 0;
    }

    int blockPoints() {
        return positions.isEmpty()
                ? Integer.MAX_VALUE
                : Math.clamp(
                        Integer.highestOneBit(CACHE_BYTES / Double.BYTES / positions.size()), MIN_BLOCK, MAX_BLOCK);
    }

    /** A rolled loop's variable has one buffer before, in and after the loop. */
    private static Expr holder(Expr value) {
        boolean isOfVariable = value.operator == Operator.AFTER_LOOP || value.hasDetail(Carried.class);
        return isOfVariable ? value.detail(Carried.class).value : value;
    }
}
