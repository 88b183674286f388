package org.jshmem.solvers;

import java.util.ArrayList;
import java.util.List;
import org.jshmem.data.DistributedVector;
import org.jspecify.annotations.Nullable;

/**
 * One solve's work vectors, and the steps that it takes on them, for any kind of vector. {@link FusedVectors} gives the
 * same bits in fewer passes and reductions.
 */
class SolverVectors<V extends DistributedVector<V>> {
    /** Brings the squares of the least and of the greatest doubles into range. */
    private static final double RESCALING = 0x1p600;

    final LinearOperator<V> operator;
    final @Nullable LinearOperator<V> preconditioner;
    private final V model;
    private final List<V> created = new ArrayList<>();

    SolverVectors(LinearOperator<V> operator, @Nullable LinearOperator<V> preconditioner, V model) {
        this.operator = operator;
        this.preconditioner = preconditioner;
        this.model = model;
    }

    @SuppressWarnings("unchecked") // V is DenseVector there.
    static <V extends DistributedVector<V>> SolverVectors<V> of(
            LinearOperator<V> operator, @Nullable LinearOperator<V> preconditioner, V model) {
        if (model instanceof DenseVector vector) {
            return (SolverVectors<V>) new FusedVectors(
                    (LinearOperator<DenseVector>) operator, (LinearOperator<DenseVector>) preconditioner, vector);
        }
        return new SolverVectors<>(operator, preconditioner, model);
    }

    /** Whether a sum of squares is so far from the ends of the range that no term's overflow or underflow matters. */
    static boolean isSafeSquare(double squares) {
        return squares > 0x1p-700 && squares < 0x1p700;
    }

    final V create() {
        created.add(model.like());
        return created.getLast();
    }

    /** Collective, so it must not follow an exception that only some PEs may have met. */
    final void free() {
        created.forEach(this::release);
    }

    void release(V vector) {
        vector.free();
    }

    /** The Euclidean norm at any scale. If that is zero, so is the scratch vector afterwards. */
    final double norm(V v, V scratch) {
        double squares = v.dot(v);
        if (isSafeSquare(squares)) {
            return Math.sqrt(squares);
        }
        double factor = squares < 1 ? RESCALING : 1 / RESCALING;
        scratch.copyFrom(v);
        scratch.scale(factor);
        return Math.sqrt(scratch.dot(scratch)) / factor;
    }

    /** Sets z = M r, where z is r itself if there is no preconditioner. Returns r . z. */
    final double precondition(V r, V z) {
        if (preconditioner != null) {
            preconditioner.multiply(r, z);
        }
        return r.dot(z);
    }

    /** Sets q = A p, and returns p . q. */
    double multiply(V p, V q) {
        operator.multiply(p, q);
        return p.dot(q);
    }

    /** Adds a p to x, and c q to r. Returns r . r. It may also do the work of {@link #preconditionAdvanced}. */
    double advance(double a, V p, V x, double c, V q, V r, V z) {
        x.axpy(a, p);
        r.axpy(c, q);
        return r.dot(r);
    }

    /** Does what {@link #precondition} does, after {@link #advance} has returned these squares. */
    double preconditionAdvanced(V r, V z, double squares) {
        return preconditioner == null ? squares : precondition(r, z);
    }

    /** Sets the first dots to those of w with that many vectors of a basis, and the next to w . w. */
    void project(List<V> basis, int count, V w, double[] dots) {
        for (int i = 0; i < count; i++) {
            dots[i] = w.dot(basis.get(i));
        }
        dots[count] = w.dot(w);
    }

    /** Takes multiples of the first vectors of a basis from w, in order. Returns w . w. */
    double subtract(List<V> basis, int count, double[] factors, V w) {
        for (int i = 0; i < count; i++) {
            w.axpy(-factors[i], basis.get(i));
        }
        return w.dot(w);
    }
}
