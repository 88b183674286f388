package org.jshmem.data;

/** Loops over one row of a grid. The JIT vectorises the arithmetic as it is, because its arrays share one index. */
final class RowKernels {
    private RowKernels() {}

    /** {@code zero} is the index that coordinate 0 of the row would have. */
    static void fill(DoubleGrid.Function2d function, int i, int from, int to, double[] y, int zero) {
        for (int j = from; j < to; j++) {
            y[zero + j] = function.at(i, j);
        }
    }

    static void fill(DoubleGrid.Function3d function, int i, int j, int from, int to, double[] y, int zero) {
        for (int k = from; k < to; k++) {
            y[zero + k] = function.at(i, j, k);
        }
    }

    static void addScalar(double a, double[] y, int from, int to) {
        for (int i = from; i < to; i++) {
            y[i] += a;
        }
    }

    static void scale(double a, double[] y, int from, int to) {
        for (int i = from; i < to; i++) {
            y[i] *= a;
        }
    }

    static void axpby(double a, double[] x, double b, double[] y, int from, int to) {
        for (int i = from; i < to; i++) {
            y[i] = a * x[i] + b * y[i];
        }
    }

    static double min(double least, double[] y, int from, int to) {
        for (int i = from; i < to; i++) {
            least = Math.min(least, y[i]);
        }
        return least;
    }

    static double max(double greatest, double[] y, int from, int to) {
        for (int i = from; i < to; i++) {
            greatest = Math.max(greatest, y[i]);
        }
        return greatest;
    }
}
