package org.jshmem.data;

import java.util.List;
import java.util.SplittableRandom;
import org.jshmem.Shmem;

/** The grids and captured values on which tests run bodies. Bodies read a, b and f around the point, and set the rest. */
public final class LoopFields {
    private static final double[] RARE = {0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, -1e300, 4.9e-324, 1, -1, 3e9
    };

    public final DoubleGrid a;
    public final DoubleGrid b;
    public final FloatGrid f;
    public final DoubleGrid x;
    public final DoubleGrid y;
    public final FloatGrid g;

    /** The same grid as x or y, in turn. */
    public DoubleGrid alias;

    public double number;
    public int count;
    public boolean flag;
    public final double[] doubles = new double[80];
    public final float[] floats = new float[80];
    public final int[] ints = new int[80];
    public final long[] longs = new long[80];
    public final boolean[] flags = new boolean[80];
    public final double[][] table = new double[80][80];

    LoopFields(Shmem shmem, int... shape) {
        a = DoubleGrid.builder(shmem, shape).halo(2).build();
        b = DoubleGrid.builder(shmem, shape).halo(3).build();
        f = FloatGrid.builder(shmem, shape).halo(2).build();
        x = a.like();
        y = DoubleGrid.builder(shmem, shape).halo(0).build();
        g = f.like();
        a.setWall(0, Wall.MIRROR, Wall.NEAREST);
        a.setWall(1, Wall.MIRROR_NEGATED);
        f.setWall(1, Wall.FIXED, Wall.MIRROR);
    }

    PointLoop loop() {
        return a.points().withHalos(a, b, f);
    }

    List<Grid> outputs() {
        return List.of(x, y, g);
    }

    /** Gives everything values that depend only on the round. */
    void reset(int round) {
        List<Grid> grids = List.of(a, b, f, x, y, g);
        for (int n = 0; n < grids.size(); n++) {
            Grid grid = grids.get(n);
            int salt = 10 * round + n;
            grid.fillPoints(grid.dimensions(), (i, j, k) -> value(salt, i, j, k));
            grid.fillBoundaryPoints(grid.dimensions(), (i, j, k) -> value(salt, i, j, k));
        }
        alias = round % 2 == 0 ? x : y;
        number = 0.3 * round - 0.4;
        count = new int[] {3, 0, 40}[round % 3];
        flag = round % 2 == 1;
        for (int n = 0; n < doubles.length; n++) {
            doubles[n] = value(round, 7, n, 0);
            floats[n] = (float) value(round, 8, n, 0);
            ints[n] = (int) (5 * value(round, 9, n, 0));
            longs[n] = (long) (1e17 * value(round, 10, n, 0));
            flags[n] = doubles[n] > 0;
            for (int m = 0; m < table[n].length; m++) {
                table[n][m] = value(round, 11, n, m);
            }
        }
    }

    private static double value(int salt, int i, int j, int k) {
        SplittableRandom random = new SplittableRandom(((salt * 1009L + i) * 1013 + j) * 1019 + k);
        return random.nextInt(16) == 0 ? RARE[random.nextInt(RARE.length)] : random.nextDouble(-4, 4);
    }
}
