package org.jshmem.solvers;

import java.util.ArrayList;
import java.util.List;
import org.jshmem.data.DistributedVector;
import org.jshmem.data.FloatGrid;

/**
 * Restarted GMRES, preconditioned on the right. It orthogonalises by classical Gram-Schmidt, which needs two reductions in
 * a step, and does so twice only once the basis is seen to need it.
 */
final class GmresSolve<V extends DistributedVector<V>> extends KrylovSolve<V> {
    /** Work vectors for more steps than this are made only if a cycle gets that far. */
    private static final int PREPARED_STEPS = 100;

    /** One step's column of the least-squares problem, and the Givens rotation that makes it triangular. */
    private static final class ArnoldiStep {
        final double[] column;
        final double[] scratch;
        double cos;
        double sin;

        /** The rotated right side's element. */
        double right;

        ArnoldiStep(int j) {
            column = new double[j + 2];
            scratch = new double[j + 2];
        }
    }

    private final Solver<V> solver;
    private final int restart;
    private final double epsilon;

    /** How far the basis may be from orthonormal before a step orthogonalises twice. */
    private final double greatestDefect;

    private final List<V> basis = new ArrayList<>();
    private final List<ArnoldiStep> steps = new ArrayList<>();
    private boolean orthogonalisesTwice;

    GmresSolve(Solver<V> solver, int restart, SolveGoal goal, V b, V x) {
        super(solver, goal, b, x);
        this.solver = solver;
        this.restart = restart;
        this.epsilon = x instanceof FloatGrid ? Math.ulp(1f) : Math.ulp(1.0);
        this.greatestDefect = x instanceof FloatGrid ? 1e-4 : 1e-9;
        basis.add(r);
        prepare(Math.min(Math.min(restart, goal.iterations()), PREPARED_STEPS));
    }

    @Override
    CycleEnd cycle(double norm) {
        // v0 = r / |r|, and all below is in units of |r|
        divide(r, norm);
        orthogonalisesTwice = false;
        double estimate = 1;
        int taken = 0;
        CycleEnd end = null;
        while (end == null) {
            prepare(taken + 1);
            ArnoldiStep step = steps.get(taken);
            double size = extendBasis(taken, step);
            boolean exhausted = step.column[taken + 1] <= epsilon * size;
            rotate(taken, step);
            if (!Double.isFinite(size)) {
                end = CycleEnd.NOT_FINITE;
            } else if (step.column[taken] <= epsilon * size) {
                end = CycleEnd.SINGULAR;
            } else {
                step.right = step.cos * estimate;
                estimate *= -step.sin;
                taken++;
                if (endIteration(Math.abs(estimate) * norm)) {
                    end = CycleEnd.ESTIMATE_MET;
                } else if (exhausted) {
                    end = CycleEnd.EXHAUSTED;
                } else if (taken == restart || iterationsLeft() == 0) {
                    end = CycleEnd.STEPS_TAKEN;
                }
            }
        }
        return taken == 0 || improveX(taken, norm) ? end : CycleEnd.NOT_FINITE;
    }

    @Override
    String name() {
        return "GMRES(" + restart + ")";
    }

    @Override
    String alternative() {
        return "A longer restart may help too, unless the operator is singular.";
    }

    /** Makes the next vector of the basis and the step's column. Returns the norm of A M v. */
    private double extendBasis(int j, ArnoldiStep step) {
        // w = A M v
        V w = basis.get(j + 1);
        solver.operator.multiply(preconditioned(basis.get(j)), w);
        // h[i] = v[i] . w
        double[] h = step.column;
        vectors.project(basis, j + 1, w, h);
        double unit = 1;
        if (!SolverVectors.isSafeSquare(h[j + 1])) {
            unit = vectors.norm(w, spare);
            if (unit == 0 || !Double.isFinite(unit)) {
                return unit;
            }
            divide(w, unit);
            vectors.project(basis, j + 1, w, h);
        }
        // w = w - sum of h[i] v[i]
        double before = h[j + 1];
        double after = vectors.subtract(basis, j + 1, h, w);
        // Pythagoras holds only while the basis is orthonormal, and rounding has left enough of w.
        double defect = before - after;
        for (int i = 0; i <= j; i++) {
            defect -= h[i] * h[i];
        }
        orthogonalisesTwice |= Math.abs(defect) > greatestDefect * after;
        if (orthogonalisesTwice) {
            vectors.project(basis, j + 1, w, step.scratch);
            after = vectors.subtract(basis, j + 1, step.scratch, w);
            for (int i = 0; i <= j; i++) {
                h[i] += step.scratch[i];
            }
        }
        // h[j + 1] = |w|, and the next v = w / |w|
        h[j + 1] = Math.sqrt(after);
        if (after > 0) {
            divide(w, h[j + 1]);
        }
        for (int i = 0; i <= j + 1; i++) {
            h[i] *= unit;
        }
        return Math.sqrt(before) * unit;
    }

    /** Applies the earlier rotations to a column, and then a new one that clears its last element. */
    private void rotate(int j, ArnoldiStep step) {
        double[] h = step.column;
        for (int i = 0; i < j; i++) {
            ArnoldiStep earlier = steps.get(i);
            double upper = earlier.cos * h[i] + earlier.sin * h[i + 1];
            h[i + 1] = earlier.cos * h[i + 1] - earlier.sin * h[i];
            h[i] = upper;
        }
        double length = StrictMath.hypot(h[j], h[j + 1]);
        step.cos = h[j] / length;
        step.sin = h[j + 1] / length;
        h[j] = length;
    }

    /** Solves the triangle for y, and sets x = x + M V y. It refuses a change that is not finite. */
    private boolean improveX(int taken, double norm) {
        double[] y = steps.get(taken - 1).scratch;
        for (int i = taken - 1; i >= 0; i--) {
            y[i] = steps.get(i).right;
            for (int j = i + 1; j < taken; j++) {
                y[i] -= steps.get(j).column[i] * y[j];
            }
            y[i] /= steps.get(i).column[i];
        }
        V negated = basis.get(taken - 1);
        negated.scale(-y[taken - 1]);
        vectors.subtract(basis, taken - 1, y, negated);
        V change = preconditioned(negated);
        boolean finite = Double.isFinite(vectors.norm(change, basis.get(taken)));
        if (finite) {
            x.axpy(-norm, change);
        }
        return finite;
    }

    private V preconditioned(V v) {
        if (solver.preconditioner == null) {
            return v;
        }
        solver.preconditioner.multiply(v, spare);
        return spare;
    }

    private void prepare(int count) {
        while (steps.size() < count) {
            basis.add(vectors.create());
            steps.add(new ArnoldiStep(steps.size()));
        }
    }

    private void divide(V v, double norm) {
        // The reciprocal of a subnormal number may overflow.
        if (norm < Double.MIN_NORMAL) {
            v.scale(0x1p100);
            norm *= 0x1p100;
        }
        v.scale(1 / norm);
    }
}
