package org.jshmem.data;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jshmem.Team;
import org.jshmem.data.DoubleGrid.Function3d;

/**
 * A grid as the documentation describes it, in one piece and with no arrays. In two dimensions, i is always 0.
 *
 * @param walls the low and the high one of each dimension
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record SerialGrid(int[] shape, int halo, boolean[] periodic, List<Wall> walls, boolean floats, Function3d points) {
    static final Function3d BOUNDARY = noise(-1);

    SerialGrid(int[] shape, int halo, boolean[] periodic, Function3d points) {
        this(shape, halo, periodic, Collections.nCopies(6, Wall.FIXED), false, points);
    }

    /** Values that use all their bits, so that any other order of operations shows. */
    static Function3d noise(long seed) {
        return (i, j, k) -> new SplittableRandom(((seed * 1009 + i) * 1013 + j) * 10007 + k).nextDouble(-1, 1) / 3;
    }

    SerialGrid with(Function3d other) {
        Map<List<Integer>, Double> known = new HashMap<>();
        Function3d remembered = (i, j, k) -> known.computeIfAbsent(List.of(i, j, k), _ -> other.at(i, j, k));
        return new SerialGrid(shape, halo, periodic, walls, floats, remembered);
    }

    DoubleGrid build(Team team) {
        return (DoubleGrid) buildAny(team);
    }

    Grid buildAny(Team team) {
        Grid grid = floats
                ? FloatGrid.builder(team, shape).halo(halo).periodic(periodic).build()
                : DoubleGrid.builder(team, shape).halo(halo).periodic(periodic).build();
        for (int dim = 0; dim < shape.length; dim++) {
            if (!periodic[dim]) {
                grid.setWall(dim, walls.get(2 * dim), walls.get(2 * dim + 1));
            }
        }
        copyInto(grid);
        return grid;
    }

    /** Each PE sets the right values only at the boundary points that it owns. */
    void copyInto(Grid grid) {
        Function3d boundary = (i, j, k) -> ownsNearest(grid, i, j, k) ? BOUNDARY.at(i, j, k) : Double.NaN;
        switch (grid) {
            case DoubleGrid doubles
            when shape.length == 2 -> {
                doubles.fill((j, k) -> points.at(0, j, k));
                doubles.fillBoundary((j, k) -> boundary.at(0, j, k));
            }
            case DoubleGrid doubles -> {
                doubles.fill(points);
                doubles.fillBoundary(boundary);
            }
            case FloatGrid singles
            when shape.length == 2 -> {
                singles.fill((j, k) -> points.at(0, j, k));
                singles.fillBoundary((j, k) -> boundary.at(0, j, k));
            }
            case FloatGrid singles -> {
                singles.fill(points::at);
                singles.fillBoundary(boundary::at);
            }
        }
    }

    double at(int i, int j, int k) {
        int[] point = {i, j, k};
        int first = 3 - shape.length;
        double sign = 1;
        boolean beyondFixedWall = false;
        for (int dim = 0; dim < shape.length; dim++) {
            for (int c; !periodic[dim] && ((c = point[first + dim]) < 0 || c >= shape[dim]); ) {
                Wall wall = walls.get(2 * dim + (c < 0 ? 0 : 1));
                if (wall == Wall.FIXED) {
                    beyondFixedWall = true;
                    break;
                }
                int nearest = c < 0 ? 0 : shape[dim] - 1;
                point[first + dim] = wall == Wall.NEAREST ? nearest : 2 * nearest - c + (c < 0 ? -1 : 1);
                sign *= wall == Wall.MIRROR_NEGATED ? -1 : 1;
            }
        }
        for (int dim = 0; dim < shape.length && !beyondFixedWall; dim++) {
            point[first + dim] = Math.floorMod(point[first + dim], shape[dim]);
        }
        return sign * rounded((beyondFixedWall ? BOUNDARY : points).at(point[0], point[1], point[2]));
    }

    SerialGrid apply(double[][][] weights) {
        return with((i, j, k) -> sum(weights, (a, b, c) -> at(i + a, j + b, k + c)));
    }

    SerialGrid plus(SerialGrid other) {
        return with((i, j, k) -> at(i, j, k) + other.at(i, j, k));
    }

    SerialGrid restricted(double[][][] weights) {
        SerialGrid applied = apply(weights);
        int[] halved = IntStream.of(shape).map(size -> size / 2).toArray();
        return new SerialGrid(halved, halo, periodic, walls, floats, points)
                .with((i, j, k) -> applied.at(shape.length == 2 ? 0 : 2 * i + 1, 2 * j + 1, 2 * k + 1));
    }

    SerialGrid plusProlonged(double[][][] weights, SerialGrid coarse) {
        return plus(with((i, j, k) -> sum(weights, (a, b, c) -> {
            int[] twice = {shape.length == 2 ? 0 : i - 1 - a, j - 1 - b, k - 1 - c};
            boolean overAPoint = IntStream.of(twice).allMatch(coordinate -> coordinate % 2 == 0);
            return overAPoint ? coarse.at(twice[0] / 2, twice[1] / 2, twice[2] / 2) : 0;
        })));
    }

    void forEach(Consumer<int[]> visitor) {
        visit(new int[shape.length], shape, visitor);
    }

    /** Checks this PE's tile, and so much of its halo. */
    void assertIn(Grid grid, int width) {
        int[] from = new int[shape.length];
        int[] to = new int[shape.length];
        for (int dim = 0; dim < shape.length; dim++) {
            from[dim] = grid.start(dim) - width;
            to[dim] = grid.end(dim) + width;
        }
        // A sum that has no terms has no sign.
        visit(
                from,
                to,
                p -> assertEquals(
                        at(p[0], p[1], p[2]),
                        local(grid, p),
                        0,
                        () -> grid + " of " + walls + " at " + p[0] + ", " + p[1] + ", " + p[2]));
    }

    /** A product or sum of two floats, computed as a double and rounded again, is the one that floats give. */
    private double rounded(double value) {
        return floats ? (float) value : value;
    }

    private double sum(double[][][] weights, Function3d atOffset) {
        double sum = 0;
        for (int a = 0; a < weights.length; a++) {
            for (int b = 0; b < weights[a].length; b++) {
                for (int c = 0; c < weights[a][b].length; c++) {
                    if (weights[a][b][c] != 0) {
                        double value = atOffset.at(
                                a - weights.length / 2, b - weights[a].length / 2, c - weights[a][b].length / 2);
                        sum = rounded(sum + rounded(rounded(weights[a][b][c]) * value));
                    }
                }
            }
        }
        return sum;
    }

    private boolean ownsNearest(Grid grid, int i, int j, int k) {
        int row = Math.clamp(j, 0, shape[shape.length - 2] - 1);
        int column = Math.clamp(k, 0, shape[shape.length - 1] - 1);
        return shape.length == 2 ? grid.owns(row, column) : grid.owns(Math.clamp(i, 0, shape[0] - 1), row, column);
    }

    private double local(Grid grid, int[] p) {
        return switch (grid) {
            case DoubleGrid doubles ->
                shape.length == 2 ? doubles.getLocal(p[1], p[2]) : doubles.getLocal(p[0], p[1], p[2]);
            case FloatGrid singles ->
                shape.length == 2 ? singles.getLocal(p[1], p[2]) : singles.getLocal(p[0], p[1], p[2]);
        };
    }

    private static void visit(int[] from, int[] to, Consumer<int[]> visitor) {
        int last = from.length - 1;
        for (int i = last == 2 ? from[0] : 0; i < (last == 2 ? to[0] : 1); i++) {
            for (int j = from[last - 1]; j < to[last - 1]; j++) {
                for (int k = from[last]; k < to[last]; k++) {
                    visitor.accept(new int[] {i, j, k});
                }
            }
        }
    }
}
