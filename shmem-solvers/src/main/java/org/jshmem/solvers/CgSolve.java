package org.jshmem.solvers;

import org.jshmem.data.DistributedVector;

/** Preconditioned conjugate gradients. */
final class CgSolve<V extends DistributedVector<V>> extends KrylovSolve<V> {
    /** A dot product that falls to zero from below this has underflowed, and says nothing about the operator. */
    private static final double NEAR_UNDERFLOW = 0x1p-800;

    private final V p;
    private final V z;

    CgSolve(Solver<V> solver, SolveGoal goal, V b, V x) {
        super(solver, goal, b, x);
        this.p = vectors.create();
        this.z = solver.preconditioner == null ? r : vectors.create();
    }

    @Override
    CycleEnd cycle(double norm) {
        // In this unit the dot products stay in range, whatever the scale of b. A power of two changes no digit.
        double unit = Math.scalb(1.0, Math.clamp(Math.getExponent(norm), -1000, 1000));
        r.scale(1 / unit);
        V q = spare;
        // p = z = M r, and rho = r . z
        double rho = vectors.precondition(r, z);
        p.copyFrom(z);
        double signOfM = Math.signum(rho);
        double signOfA = 0;
        double lesserBefore = 1;
        while (true) {
            // q = A p, and alpha = rho / (p . q)
            double curvature = vectors.multiply(p, q);
            double alpha = rho / curvature;
            if (!Double.isFinite(rho) || !Double.isFinite(curvature)) {
                return CycleEnd.NOT_FINITE;
            }
            double lesser = Math.min(Math.abs(rho), Math.abs(curvature));
            if (lesser < Double.MIN_NORMAL && lesserBefore < NEAR_UNDERFLOW) {
                return CycleEnd.EXHAUSTED;
            }
            lesserBefore = lesser;
            if (signOfA == 0) {
                signOfA = Math.signum(curvature);
            }
            if (!(signOfA * curvature > 0 && signOfM * rho > 0)) {
                return CycleEnd.INDEFINITE;
            }
            if (!Double.isFinite(alpha * unit)) {
                return CycleEnd.NOT_FINITE;
            }
            // x = x + alpha p, and r = r - alpha q
            double squares = vectors.advance(alpha * unit, p, x, -alpha, q, r, z);
            if (endIteration(Math.sqrt(squares) * unit)) {
                return CycleEnd.ESTIMATE_MET;
            }
            if (iterationsLeft() == 0) {
                return CycleEnd.STEPS_TAKEN;
            }
            // z = M r, and p = z + beta p, where beta is the new rho over the old
            double before = rho;
            rho = vectors.preconditionAdvanced(r, z, squares);
            p.axpby(1, z, rho / before);
        }
    }

    @Override
    String name() {
        return "Conjugate gradients";
    }

    @Override
    String alternative() {
        return "If the operator is not symmetric and definite, try Solver.gmres.";
    }
}
