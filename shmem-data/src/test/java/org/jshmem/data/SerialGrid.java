package org.jshmem.data;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.jshmem.Team;
import org.jshmem.data.DoubleGrid.Function3d;

/** A grid as the documentation describes it, in one piece and with no arrays. In two dimensions, i is always 0. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record SerialGrid(int[] shape, int halo, boolean[] periodic, Function3d points) {
    static final Function3d BOUNDARY = noise(-1);

    /** Values that use all their bits, so that any other order of operations shows. */
    static Function3d noise(long seed) {
        return (i, j, k) -> new SplittableRandom(((seed * 1009 + i) * 1013 + j) * 10007 + k).nextDouble(-1, 1) / 3;
    }

    SerialGrid with(Function3d other) {
        return new SerialGrid(shape, halo, periodic, other);
    }

    DoubleGrid build(Team team) {
        DoubleGrid grid =
                DoubleGrid.builder(team, shape).halo(halo).periodic(periodic).build();
        if (shape.length == 2) {
            grid.fill((j, k) -> points.at(0, j, k));
            grid.fillBoundary((j, k) -> BOUNDARY.at(0, j, k));
        } else {
            grid.fill(points);
            grid.fillBoundary(BOUNDARY);
        }
        return grid;
    }

    double at(int i, int j, int k) {
        int[] point = {i, j, k};
        for (int dim = 0; dim < shape.length; dim++) {
            int axis = dim + 3 - shape.length;
            if (!periodic[dim] && (point[axis] < 0 || point[axis] >= shape[dim])) {
                return BOUNDARY.at(i, j, k);
            }
            point[axis] = Math.floorMod(point[axis], shape[dim]);
        }
        return points.at(point[0], point[1], point[2]);
    }

    SerialGrid apply(double[][][] weights) {
        return with((i, j, k) -> {
            double sum = 0;
            for (int a = 0; a < weights.length; a++) {
                for (int b = 0; b < weights[a].length; b++) {
                    for (int c = 0; c < weights[a][b].length; c++) {
                        if (weights[a][b][c] != 0) {
                            sum += weights[a][b][c]
                                    * at(
                                            i + a - weights.length / 2,
                                            j + b - weights[a].length / 2,
                                            k + c - weights[a][b].length / 2);
                        }
                    }
                }
            }
            return sum;
        });
    }

    void forEach(Consumer<int[]> visitor) {
        visit(new int[shape.length], shape, visitor);
    }

    /** Checks this PE's tile, and so much of its halo. */
    void assertIn(DoubleGrid grid, int width) {
        int[] from = new int[shape.length];
        int[] to = new int[shape.length];
        for (int dim = 0; dim < shape.length; dim++) {
            from[dim] = grid.start(dim) - width;
            to[dim] = grid.end(dim) + width;
        }
        visit(
                from,
                to,
                p -> assertEquals(
                        at(p[0], p[1], p[2]),
                        shape.length == 2 ? grid.getLocal(p[1], p[2]) : grid.getLocal(p[0], p[1], p[2]),
                        () -> grid + " at " + p[0] + ", " + p[1] + ", " + p[2]));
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
