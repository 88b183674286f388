package org.jshmem.solvers;

import java.util.Locale;
import org.jshmem.data.DistributedVector;
import org.jshmem.solvers.NotConvergedException.Reason;
import org.jshmem.solvers.Solver.Result;
import org.jspecify.annotations.Nullable;

/**
 * One solve. A method improves x in <i>cycles</i>, and only the residual that is computed afresh between them can end the
 * solve with success. Every decision rests on exact sums, so all PEs take the same one, on any PE count.
 */
abstract class KrylovSolve<V extends DistributedVector<V>> {
    enum CycleEnd {
        /** It has taken all the steps that it may. */
        STEPS_TAKEN,
        ESTIMATE_MET,
        /** Rounding has left no direction in which to go on. */
        EXHAUSTED,
        /** The operator maps the next direction to nothing new, which a new cycle may mend. */
        SINGULAR,
        INDEFINITE,
        NOT_FINITE
    }

    /** After this many cycles in a row without a new least residual, a solve has stalled. */
    private static final int MAX_IDLE_CYCLES = 3;

    private static final double LEAST_GAIN = 1e-9;

    final SolverVectors<V> vectors;
    final V x;
    final V r;

    /** Free for any use within a cycle. */
    final V spare;

    private final Solver<V> solver;
    private final SolveGoal goal;
    private final V b;
    private double normOfB;
    private double wantedEstimate;
    private int iterations;

    KrylovSolve(Solver<V> solver, SolveGoal goal, V b, V x) {
        this.solver = solver;
        this.goal = goal;
        this.b = b;
        this.x = x;
        this.vectors = SolverVectors.of(solver.operator, solver.preconditioner, x);
        this.r = vectors.create();
        this.spare = vectors.create();
        this.wantedEstimate = goal.tolerance();
    }

    /** Improves x, whose residual is in r and has this norm, which is finite and not zero. It may overwrite r. */
    abstract CycleEnd cycle(double norm);

    abstract String name();

    /** What else to try, when this method is too slow. */
    abstract String alternative();

    final Result run() {
        r.copyFrom(b);
        normOfB = vectors.norm(r, spare);
        if (normOfB == 0) {
            x.copyFrom(spare);
            vectors.free();
            return new Result(0, 0);
        }
        CycleEnd end = CycleEnd.STEPS_TAKEN;
        double least = Double.POSITIVE_INFINITY;
        for (int idleCycles = 0; ; ) {
            double norm = computeResidual();
            idleCycles = norm < least * (1 - LEAST_GAIN) ? 0 : idleCycles + 1;
            least = Math.min(least, norm);
            boolean converged = norm / normOfB <= goal.tolerance() && Double.isFinite(normOfB);
            Reason reason = reasonToStop(end, norm, idleCycles);
            if (converged || reason != null) {
                vectors.free();
                Result result = new Result(iterations, norm / normOfB);
                if (!converged && reason != null && goal.mustConverge()) {
                    throw new NotConvergedException(explain(reason, end, result), reason, result);
                }
                return result;
            }
            if (end == CycleEnd.ESTIMATE_MET) {
                // Rounding has made the estimate too hopeful, and will again.
                wantedEstimate /= 2;
            }
            end = cycle(norm);
        }
    }

    final int iterationsLeft() {
        return goal.iterations() - iterations;
    }

    /** Counts an iteration, and says whether its estimate of the residual's norm is small enough to end the cycle. */
    final boolean endIteration(double norm) {
        solver.listener.onIteration(++iterations, norm / normOfB);
        return norm / normOfB <= wantedEstimate;
    }

    /** r = b - A x. It multiplies a copy, which has no boundary. */
    private double computeResidual() {
        spare.copyFrom(x);
        solver.operator.multiply(spare, r);
        r.axpby(1, b, -1);
        return vectors.norm(r, spare);
    }

    private @Nullable Reason reasonToStop(CycleEnd end, double norm, int idleCycles) {
        if (end == CycleEnd.NOT_FINITE || !Double.isFinite(norm) || !Double.isFinite(normOfB)) {
            return Reason.NOT_FINITE;
        }
        boolean stuck = goal.mustConverge() ? idleCycles >= MAX_IDLE_CYCLES : end != CycleEnd.STEPS_TAKEN;
        if (end == CycleEnd.INDEFINITE || (stuck && end == CycleEnd.SINGULAR)) {
            return Reason.BREAKDOWN;
        }
        if (iterationsLeft() == 0) {
            return Reason.LIMIT;
        }
        return stuck ? Reason.STALL : null;
    }

    private String explain(Reason reason, CycleEnd end, Result last) {
        String progress = String.format(
                Locale.ROOT,
                " after %d iterations, with a relative residual of %.3g and a tolerance of %s. ",
                last.iterations(),
                last.residual(),
                goal.tolerance());
        return name()
                + switch (reason) {
                    case LIMIT ->
                        " reached the limit" + progress + "Raise maxIterations, or try a better preconditioner. "
                                + alternative();
                    case STALL ->
                        " stalled" + progress
                                + (end == CycleEnd.STEPS_TAKEN
                                        ? "Try a better preconditioner. " + alternative()
                                        : "Rounding allows no less for this system, or it is singular. Raise the"
                                                + " tolerance, or scale the rows and columns to similar sizes.");
                    case BREAKDOWN ->
                        " broke down" + progress
                                + (end == CycleEnd.INDEFINITE
                                        ? "The operator or the preconditioner is singular, or not symmetric and"
                                                + " definite. Try Solver.gmres."
                                        : "The operator or the preconditioner is singular, and b may have no solution."
                                                + " Look for an empty row, or a missing boundary condition.");
                    case NOT_FINITE ->
                        " met a NaN or an infinity" + progress + "Check " + (Double.isFinite(normOfB) ? "" : "b, and ")
                                + "the first x, the operator and the preconditioner, or scale the system so that"
                                + " nothing overflows.";
                };
    }
}
