package org.jshmem.solvers;

/** Loops over the same part of several arrays. They have one index, so the JIT vectorises them. */
final class RangeKernels {
    private RangeKernels() {}

    static void axpy(double a, double[] x, double[] y, int from, int to) {
        for (int i = from; i < to; i++) {
            y[i] += a * x[i];
        }
    }

    /** Gives the bits of four calls of {@link #axpy} with the negated factors, and reads four streams of memory at once. */
    static void subtractFour(
            double[] factors, int first, double[] t, double[] u, double[] v, double[] w, double[] y, int from, int to) {
        double a = factors[first];
        double b = factors[first + 1];
        double c = factors[first + 2];
        double d = factors[first + 3];
        for (int i = from; i < to; i++) {
            y[i] = y[i] - a * t[i] - b * u[i] - c * v[i] - d * w[i];
        }
    }

    static void divide(double[] x, double[] divisors, double[] dest, int from, int to) {
        for (int i = from; i < to; i++) {
            dest[i] = x[i] / divisors[i];
        }
    }
}
