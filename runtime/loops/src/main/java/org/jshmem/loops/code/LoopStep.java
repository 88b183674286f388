package org.jshmem.loops.code;

/** One thing that a compiled loop does to a block of points, before it does the next to the same block. */
abstract class LoopStep {
    /** Returns false if the body may throw at one of the points. No grid has been changed by then. */
    abstract boolean run(LoopFrame frame, int rows, int columns);

    static boolean runAll(LoopStep[] steps, LoopFrame frame, int rows, int columns) {
        for (LoopStep step : steps) {
            if (!step.run(frame, rows, columns)) {
                return false;
            }
        }
        return true;
    }
}
