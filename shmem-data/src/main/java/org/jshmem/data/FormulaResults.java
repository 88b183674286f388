package org.jshmem.data;

import org.jshmem.ExactSum;
import org.jshmem.ReduceOp;
import org.jshmem.Team;
import org.jspecify.annotations.Nullable;

/** One PE's sum, minimum or maximum of what a formula has returned so far. */
final class FormulaResults {
    private PointReduction reduction = PointReduction.NONE;
    private @Nullable ExactSum sum;
    private double extreme;

    void clear(PointReduction reduction) {
        this.reduction = reduction;
        extreme = reduction.neutral;
        if (reduction == PointReduction.SUM) {
            sum().clear();
        }
    }

    void add(double[] values, int from, int count) {
        if (reduction == PointReduction.SUM) {
            sum().add(values, from, count);
        } else {
            extreme = reduction == PointReduction.MIN
                    ? least(extreme, values, from, count)
                    : greatest(extreme, values, from, count);
        }
    }

    void addNan() {
        add(new double[] {Double.NaN}, 0, 1);
    }

    /** Collective. */
    double reduceOver(Team team) {
        return reduction == PointReduction.SUM
                ? team.sum(sum())
                : team.reduce(reduction == PointReduction.MIN ? ReduceOp.MIN : ReduceOp.MAX, extreme);
    }

    private ExactSum sum() {
        if (sum == null) {
            sum = new ExactSum();
        }
        return sum;
    }

    private static double least(double least, double[] values, int from, int count) {
        for (int n = from; n < from + count; n++) {
            least = Math.min(least, values[n]);
        }
        return least;
    }

    private static double greatest(double greatest, double[] values, int from, int count) {
        for (int n = from; n < from + count; n++) {
            greatest = Math.max(greatest, values[n]);
        }
        return greatest;
    }
}
