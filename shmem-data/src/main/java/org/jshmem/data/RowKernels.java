package org.jshmem.data;

/** Loops over one row of a grid. The JIT vectorises them as they are, because all their arrays share one index. */
final class RowKernels {
    private RowKernels() {}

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
