package org.jshmem.loops;

import java.util.ArrayList;
import java.util.List;
import org.jshmem.loops.code.CompiledLoop;
import org.jshmem.loops.code.LoopFrame;
import org.jshmem.loops.code.ScalarEvaluator;
import org.jshmem.loops.code.Schedule;
import org.jshmem.loops.graph.BodyGraph;
import org.jshmem.loops.reader.BodyReader;
import org.jshmem.loops.reader.FixedBounds;
import org.jshmem.loops.reader.NotCompilableException;

/** The compiler's passes, in order. */
final class LoopCompiler {
    private LoopCompiler() {}

    /**
     * Compiles a run's body, for that run and for all that keep its guards.
     *
     * @return the fastest version first
     * @throws NotCompilableException if the body must run as it is
     */
    static List<CompiledLoop> compile(LoopForm form, LoopRun run, FixedBounds fixedBounds) {
        // Inline calls, unroll short loops, and turn branches into choices. The graph simplifies itself as it grows.
        BodyGraph graph = BodyReader.read(form, ScalarEvaluator.currentValues(new LoopFrame(run)), fixedBounds);

        // Drop what nothing uses, take out what is the same at every point, and cut the rest into stages that the JIT
        // can manage.
        Schedule schedule = new Schedule(graph);

        // The stages' bytecode is written once the loop is worth it, by CompiledLoop.write, and then given to the JIT,
        // by CompiledLoop.warmUp.
        List<CompiledLoop> versions = new ArrayList<>(List.of(new CompiledLoop(schedule)));

        // A loop that was unrolled for today's bound gets a version for any bound, so a new one needs no new
        // compilation.
        if (graph.guardsNumbers()) {
            versions.addAll(compile(form, run, FixedBounds.ARRAY_LENGTHS));
        }
        return versions;
    }
}
