package org.jshmem.solvers;

/** Loops over the same part of several arrays. They have one index, so the JIT vectorises them. */
final class RangeKernels {
    private RangeKernels() {}

    static void axpy(double a, double[] x, double[] y, int from, int to) {
        for (int i = from; i < to; i++) {
            y[i] += a * x[i];
        }
    }

    static void divide(double[] x, double[] divisors, double[] dest, int from, int to) {
        for (int i = from; i < to; i++) {
            dest[i] = x[i] / divisors[i];
        }
    }
}
