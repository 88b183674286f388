package org.jshmem.loops;

/** One run of a loop, as its compiled code sees it. */
public interface LoopRun extends GridAccess {
    Object body();

    /** The parity of the points, in a loop with a colour. */
    int colour();

    /** The result that changes nothing in the run's sum, minimum or maximum. */
    double neutralResult();

    /** Takes a formula's results for some points. */
    void addResults(double[] results, int from, int count);

    /** Runs the body as it is, on points at which it may throw. Compiled code has changed none of them. */
    void runPlain(int plane, int row, int rows, int column, int columns);
}
