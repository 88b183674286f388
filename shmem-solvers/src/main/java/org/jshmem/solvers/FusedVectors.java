package org.jshmem.solvers;

import java.util.List;
import org.jshmem.internal.ExactSumBatch;
import org.jshmem.internal.TeamInternals;
import org.jspecify.annotations.Nullable;

/**
 * A solve's steps on dense vectors, whose speed is that of the memory. Each step does all its work on one piece of the
 * vectors while that is in the cache, and takes all its sums in one reduction.
 */
final class FusedVectors extends SolverVectors<DenseVector> {
    /** Long enough for the CPU to fetch ahead, and short enough that six pieces fit its second cache. */
    private static final int PIECE = 16_384;

    private final ExactSumBatch sums;

    /** Of a Jacobi preconditioner that has the work vectors' ranges. */
    private final @Nullable DenseVector diagonal;

    private double advancedRho;

    FusedVectors(
            LinearOperator<DenseVector> operator,
            @Nullable LinearOperator<DenseVector> preconditioner,
            DenseVector model) {
        super(operator, preconditioner, model);
        this.sums = TeamInternals.sums(model.team());
        this.diagonal = preconditioner instanceof JacobiPreconditioner jacobi
                        && jacobi.diagonal.layout.hasRangesOf(model.layout)
                ? jacobi.diagonal
                : null;
    }

    @Override
    void release(DenseVector vector) {
        double[] values = vector.values;
        vector.free();
        vector.layout.keepForReuse(values);
    }

    @Override
    double multiply(DenseVector p, DenseVector q) {
        if (!(operator instanceof SparseMatrix matrix)) {
            return super.multiply(p, q);
        }
        sums.start(1);
        matrix.multiply(p, q, sums);
        sums.reduce();
        return sums.total(0);
    }

    @Override
    double advance(double a, DenseVector p, DenseVector x, double c, DenseVector q, DenseVector r, DenseVector z) {
        sums.start(2);
        for (int from = 0; from < r.values.length; from += PIECE) {
            int to = Math.min(from + PIECE, r.values.length);
            RangeKernels.axpy(a, p.values, x.values, from, to);
            RangeKernels.axpy(c, q.values, r.values, from, to);
            sums.addProducts(0, r.values, r.values, from, to);
            if (diagonal != null) {
                RangeKernels.divide(r.values, diagonal.values, z.values, from, to);
                sums.addProducts(1, r.values, z.values, from, to);
            }
        }
        sums.reduce();
        advancedRho = sums.total(1);
        return sums.total(0);
    }

    @Override
    double preconditionAdvanced(DenseVector r, DenseVector z, double squares) {
        return diagonal != null ? advancedRho : super.preconditionAdvanced(r, z, squares);
    }

    @Override
    void project(List<DenseVector> basis, int count, DenseVector w, double[] dots) {
        sums.start(count + 1);
        for (int from = 0; from < w.values.length; from += PIECE) {
            int to = Math.min(from + PIECE, w.values.length);
            for (int i = 0; i < count; i++) {
                sums.addProducts(i, basis.get(i).values, w.values, from, to);
            }
            sums.addProducts(count, w.values, w.values, from, to);
        }
        sums.reduce();
        for (int i = 0; i <= count; i++) {
            dots[i] = sums.total(i);
        }
    }

    @Override
    double subtract(List<DenseVector> basis, int count, double[] factors, DenseVector w) {
        sums.start(1);
        for (int from = 0; from < w.values.length; from += PIECE) {
            int to = Math.min(from + PIECE, w.values.length);
            int i = 0;
            for (; i + 4 <= count; i += 4) {
                RangeKernels.subtractFour(
                        factors,
                        i,
                        basis.get(i).values,
                        basis.get(i + 1).values,
                        basis.get(i + 2).values,
                        basis.get(i + 3).values,
                        w.values,
                        from,
                        to);
            }
            for (; i < count; i++) {
                RangeKernels.axpy(-factors[i], basis.get(i).values, w.values, from, to);
            }
            sums.addProducts(0, w.values, w.values, from, to);
        }
        sums.reduce();
        return sums.total(0);
    }
}
