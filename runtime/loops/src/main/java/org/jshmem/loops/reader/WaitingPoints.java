package org.jshmem.loops.reader;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jshmem.loops.graph.ExprGraph;
import org.jspecify.annotations.Nullable;

/** The paths through a method that have yet to go on, by where they wait. */
final class WaitingPoints {
    private final ExprGraph graph;
    private final NavigableMap<CodePosition, List<MethodState>> waiting = new TreeMap<>();

    WaitingPoints(ExprGraph graph) {
        this.graph = graph;
    }

    void add(CodePosition position, MethodState state) {
        waiting.computeIfAbsent(position, _ -> new ArrayList<>()).add(state);
    }

    /** The position that is furthest behind. */
    @Nullable
    CodePosition first() {
        return waiting.isEmpty() ? null : waiting.firstKey();
    }

    /** Takes all that wait there, as one. */
    MethodState take(CodePosition position) {
        MethodState merged = merge(Objects.requireNonNull(waiting.get(position)));
        waiting.remove(position);
        return merged;
    }

    NavigableMap<CodePosition, MethodState> mergedByPosition() {
        NavigableMap<CodePosition, MethodState> merged = new TreeMap<>();
        waiting.forEach((position, states) -> merged.put(position, merge(states)));
        return merged;
    }

    /** The paths that parted last merge first, so that the choices nest as the branches did, and need no new masks. */
    private MethodState merge(List<MethodState> states) {
        while (states.size() > 1) {
            MethodState kept = states.get(0);
            MethodState gone = states.get(1);
            PathCondition common = kept.path.commonAncestor(gone.path);
            for (int a = 0; a < states.size(); a++) {
                for (int b = a + 1; b < states.size(); b++) {
                    PathCondition shared = states.get(a).path.commonAncestor(states.get(b).path);
                    if (shared.depth > common.depth) {
                        common = shared;
                        kept = states.get(a);
                        gone = states.get(b);
                    }
                }
            }
            states.remove(gone);
            kept.merge(graph, gone, countWithin(common) == 1);
        }
        return states.getFirst();
    }

    private int countWithin(PathCondition path) {
        int count = 0;
        for (List<MethodState> states : waiting.values()) {
            for (MethodState state : states) {
                count += state.path.isWithin(path) ? 1 : 0;
            }
        }
        return count;
    }
}
