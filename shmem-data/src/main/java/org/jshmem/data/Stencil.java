package org.jshmem.data;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jshmem.internal.NeighbourExchange;

/**
 * Weights around a centre, which a grid applies at each of its points. Immutable, and free for any number of grids and
 * threads to share.
 *
 * <p>The value at a point is the sum of the rounded products of the non-zero weights and their points. They are added
 * in the order in which the weights are written, so the bits are the same on every PE count and CPU. A
 * {@link FloatGrid} rounds the weights to {@code float}, and computes in {@code float}.
 */
public final class Stencil {
    private static final int WEIGHTS_SHOWN = 5;

    /** In the order of the weights. */
    final StencilTerm[] terms;

    /** A hash of the terms, which the PEs compare. */
    final long identity;

    private final int dimensions;
    private final int radius;

    private Stencil(int dimensions, double[][][] weights) {
        int planes = odd(weights.length);
        int rows = odd(Objects.requireNonNull(weights[0], "weights").length);
        int columns = odd(Objects.requireNonNull(weights[0][0], "weights").length);
        List<StencilTerm> found = new ArrayList<>();
        long hash = 0;
        for (int a = 0; a < planes; a++) {
            requireLength(rows, Objects.requireNonNull(weights[a], "weights").length);
            for (int b = 0; b < rows; b++) {
                requireLength(columns, Objects.requireNonNull(weights[a][b], "weights").length);
                for (int c = 0; c < columns; c++) {
                    if (weights[a][b][c] != 0) {
                        StencilTerm term =
                                new StencilTerm(weights[a][b][c], a - planes / 2, b - rows / 2, c - columns / 2);
                        found.add(term);
                        for (long word : new long[] {
                            Double.doubleToLongBits(term.weight()), term.plane(), term.row(), term.column()
                        }) {
                            hash = NeighbourExchange.identity(hash, word);
                        }
                    }
                }
            }
        }
        this.dimensions = dimensions;
        this.radius = Math.max(planes, Math.max(rows, columns)) / 2;
        this.terms = found.toArray(StencilTerm[]::new);
        this.identity = hash;
    }

    /**
     * Makes a stencil for grids of two dimensions.
     *
     * @param weights which are copied; {@code weights[a][b]} multiplies the point at {@code (i + a - centre, j + b -
     *     centre)}, where each centre is half that dimension's length, rounded down
     * @return the stencil
     * @throws IllegalArgumentException if a length is even, or the rows differ in length
     */
    public static Stencil of(double[][] weights) {
        return new Stencil(2, new double[][][] {weights});
    }

    /**
     * Makes a stencil for grids of three dimensions.
     *
     * @param weights as for {@link #of(double[][])}, with one more dimension
     * @return the stencil
     * @throws IllegalArgumentException if a length is even, or the planes or rows differ in length
     */
    public static Stencil of(double[][][] weights) {
        return new Stencil(3, Objects.requireNonNull(weights, "weights"));
    }

    /** {@return 2 or 3} */
    public int dimensions() {
        return dimensions;
    }

    /** {@return the halo width that this stencil needs} It is half the weights' greatest length, rounded down. */
    public int radius() {
        return radius;
    }

    @Override
    public String toString() {
        return terms.length + "-point stencil of radius " + radius + " in " + dimensions + " dimensions";
    }

    /** For a mismatch's message, which should show two different stencils as different. */
    String describe() {
        String weights = Arrays.stream(terms)
                .limit(WEIGHTS_SHOWN)
                .map(term -> Double.toString(term.weight()))
                .collect(Collectors.joining(", ", "[", terms.length > WEIGHTS_SHOWN ? ", ...]" : "]"));
        return "a " + terms.length + "-point stencil " + weights;
    }

    private static int odd(int length) {
        if (length % 2 == 0) {
            throw new IllegalArgumentException(
                    "the weights have a length of " + length + ", but every length must be odd, to have a centre");
        }
        return length;
    }

    private static void requireLength(int first, int length) {
        if (length != first) {
            throw new IllegalArgumentException(
                    "the weights are not rectangular: one part has " + first + " elements, and another " + length);
        }
    }
}
