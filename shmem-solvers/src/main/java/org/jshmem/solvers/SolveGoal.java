package org.jshmem.solvers;

/**
 * When a solve ends.
 *
 * @param mustConverge whether it is a failure to end with a residual above the tolerance
 */
record SolveGoal(double tolerance, int iterations, boolean mustConverge) {
    @Override
    public String toString() {
        return (mustConverge ? "to a tolerance of " + tolerance + " in at most " : "for ") + iterations + " iterations";
    }
}
