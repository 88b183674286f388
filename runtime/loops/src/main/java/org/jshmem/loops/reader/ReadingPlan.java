package org.jshmem.loops.reader;

import java.lang.reflect.Executable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jshmem.loops.graph.Variation;
import org.jspecify.annotations.Nullable;

/**
 * What earlier readings of a body have learnt. A reading is optimistic: it inlines every call and unrolls every loop.
 * Where that fails it notes so here, and throws {@link ReadAgain}. The notes only grow, so the readings come to an end.
 */
final class ReadingPlan {
    static final class ReadAgain extends RuntimeException {
        private static final long serialVersionUID = 1L;

        ReadAgain() {
            super(null, null, false, false);
        }
    }

    /** How to read one of the program's loops. */
    static final class LoopPlan {
        boolean rolled;

        /** Why it has failed as a rolled loop, if it has. */
        @Nullable
        NotCompilableException whyNotRolled;

        /** Whether points may leave it in different rounds. */
        boolean divergent;

        /** The variables that a round changes: a slot's number, or a cell's key. */
        final Map<Object, Variation> carried = new HashMap<>();

        /** The slots whose values no round can hand to the next. Mostly they are out of scope there. */
        final Set<Integer> unusable = new HashSet<>();

        ReadAgain unrollBecause(NotCompilableException failure) {
            rolled = false;
            whyNotRolled = failure;
            return new ReadAgain();
        }
    }

    /** The methods that are called for each point, instead of being inlined. */
    final Set<Executable> called = new HashSet<>();

    private final Map<List<Object>, LoopPlan> loops = new HashMap<>();

    LoopPlan loop(MethodCode code, int first) {
        return loops.computeIfAbsent(List.of(code, first), _ -> new LoopPlan());
    }
}
