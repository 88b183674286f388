package org.jshmem.data;

import java.util.function.DoubleBinaryOperator;
import org.jshmem.ExactSum;

/** Loops over rows of a grid. The JIT vectorises the arithmetic as it is, because its arrays share one index. */
final class RowKernels {
    private RowKernels() {}

    static void addScalar(double a, RowBand band) {
        double[] y = band.values;
        for (int row = 0; row < band.rows; row++) {
            for (int i = band.start(row), end = i + band.length; i < end; i++) {
                y[i] += a;
            }
        }
    }

    static void scale(double a, RowBand band) {
        double[] y = band.values;
        for (int row = 0; row < band.rows; row++) {
            for (int i = band.start(row), end = i + band.length; i < end; i++) {
                y[i] *= a;
            }
        }
    }

    static void axpby(double a, double[] x, double b, RowBand band) {
        double[] y = band.values;
        for (int row = 0; row < band.rows; row++) {
            for (int i = band.start(row), end = i + band.length; i < end; i++) {
                y[i] = a * x[i] + b * y[i];
            }
        }
    }

    static double min(double least, RowBand band) {
        double[] y = band.values;
        for (int row = 0; row < band.rows; row++) {
            for (int i = band.start(row), end = i + band.length; i < end; i++) {
                least = Math.min(least, y[i]);
            }
        }
        return least;
    }

    static double max(double greatest, RowBand band) {
        double[] y = band.values;
        for (int row = 0; row < band.rows; row++) {
            for (int i = band.start(row), end = i + band.length; i < end; i++) {
                greatest = Math.max(greatest, y[i]);
            }
        }
        return greatest;
    }

    static void copy(RowBand x, RowBand y) {
        for (int row = 0; row < y.rows; row++) {
            System.arraycopy(x.values, x.start(row), y.values, y.start(row), y.length);
        }
    }

    static void combine(DoubleBinaryOperator function, RowBand x, RowBand y) {
        for (int row = 0; row < y.rows; row++) {
            int shift = x.start(row) - y.start(row);
            for (int i = y.start(row), end = i + y.length; i < end; i++) {
                y.values[i] = function.applyAsDouble(y.values[i], x.values[i + shift]);
            }
        }
    }

    static void sum(RowBand y, ExactSum sum) {
        for (int row = 0; row < y.rows; row++) {
            sum.add(y.values, y.start(row), y.length);
        }
    }

    static void dot(RowBand x, RowBand y, ExactSum sum) {
        for (int row = 0; row < y.rows; row++) {
            sum.addProducts(x.values, x.start(row), y.values, y.start(row), y.length);
        }
    }
}
