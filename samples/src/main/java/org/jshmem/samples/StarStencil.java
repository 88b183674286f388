package org.jshmem.samples;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jshmem.Compare;
import org.jshmem.ProgramArguments;
import org.jshmem.Shmem;
import org.jshmem.SignalOp;
import org.jshmem.SymmetricDoubleArray;
import org.jshmem.SymmetricLongArray;

/**
 * Applies a star of radius 2 to a square grid, as the Stencil of the Parallel Research Kernels does. Each PE owns a
 * tile, framed by a halo: copies of its four neighbours' edges, which they send before each step.
 */
public final class StarStencil {
    private static final int RADIUS = 2;

    /** The top left corner of a patch of the framed tile. */
    private record Corner(int row, int column) {}

    /** A side of the tile, numbered so that {@code id ^ 1} is the opposite one. Its edge and halo have one shape. */
    private record Side(int id, int neighbour, Corner edge, Corner halo, int rows, int columns) {}

    private final Shmem shmem;
    private final int size;
    private final int top;
    private final int left;
    private final int height;
    private final int width;
    private final List<Side> sides = new ArrayList<>();
    private final SymmetricDoubleArray inbox;
    private final SymmetricLongArray arrived;
    private final double[] outbox;
    private final double[][] in;
    private final double[][] out;

    /** Four names for {@link #in}: see {@link #applyStar}. */
    private final double[][][] aliases;

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            ProgramArguments arguments = new ProgramArguments(args, "stencil [SIZE [STEPS]]");
            int size = arguments.getInt(0, Math.max(1000, 3 * shmem.nPes()), RADIUS * shmem.nPes() + 3, 500_000);
            new StarStencil(shmem, size).run(arguments.getInt(1, 400, 1, 1_000_000_000));
        });
    }

    private StarStencil(Shmem shmem, int size) {
        this.shmem = shmem;
        this.size = size;
        int me = shmem.myPe();
        int across = (int) Math.sqrt(shmem.nPes());
        while (shmem.nPes() % across != 0) {
            across--;
        }
        int down = shmem.nPes() / across;
        int row = me / across;
        int column = me % across;
        top = row * size / down;
        left = column * size / across;
        height = (row + 1) * size / down - top;
        width = (column + 1) * size / across - left;

        in = new double[height + 2 * RADIUS][width + 2 * RADIUS];
        aliases = new double[][][] {in, in, in, in};
        out = new double[height][width];
        // A symmetric array has one length on all PEs, so the inbox is sized for the longest edge of any tile.
        outbox = new double[RADIUS * Math.ceilDiv(size, across)];
        inbox = shmem.mallocDouble(8L * outbox.length);
        arrived = shmem.mallocLong(4);

        if (row > 0) {
            sides.add(new Side(0, me - across, at(0, 0), at(-RADIUS, 0), RADIUS, width));
        }
        if (row < down - 1) {
            sides.add(new Side(1, me + across, at(height - RADIUS, 0), at(height, 0), RADIUS, width));
        }
        if (column > 0) {
            sides.add(new Side(2, me - 1, at(0, 0), at(0, -RADIUS), height, RADIUS));
        }
        if (column < across - 1) {
            sides.add(new Side(3, me + 1, at(0, width - RADIUS), at(0, width), height, RADIUS));
        }
    }

    private void run(int steps) {
        fill();
        int timed = Math.ceilDiv(steps, 2); // the first half warms the JIT up
        long start = 0;
        for (int step = 0; step < steps; step++) {
            if (step == steps - timed) {
                shmem.barrierAll();
                start = System.nanoTime();
            }
            exchangeHalos(step);
            compute();
        }
        shmem.barrierAll();
        double micros = (System.nanoTime() - start) / 1e3;

        check(steps);
        if (shmem.myPe() == 0) {
            double flops = 11 * Math.pow(size - 2 * RADIUS, 2) * timed;
            IO.println(String.format(
                    Locale.ROOT,
                    "stencil: %d x %<d grid, %d steps on %d PEs, correct, %.1f MFlop/s",
                    size,
                    steps,
                    shmem.nPes(),
                    flops / micros));
        }
    }

    private void fill() {
        for (int i = 0; i < height; i++) {
            for (int j = 0; j < width; j++) {
                in[i + RADIUS][j + RADIUS] = top + i + left + j;
            }
        }
    }

    /** Apart from {@link #run}, whose compiled code the JIT would throw away when the timing starts. */
    private void compute() {
        for (int i = first(top); i < end(top, height); i++) {
            applyStar(i + RADIUS, out[i], first(left), end(left, width));
        }
        // Upwards, since the last rows are still in the cache.
        for (int i = height - 1; i >= 0; i--) {
            addOne(in[i + RADIUS]);
        }
    }

    private void exchangeHalos(int step) {
        shmem.fence(); // or this step's signal might overtake the last step's data, and be counted for it
        for (Side s : sides) {
            for (int i = 0; i < s.rows; i++) {
                System.arraycopy(in[s.edge.row + i], s.edge.column, outbox, i * s.columns, s.columns);
            }
            long count = (long) s.rows * s.columns;
            inbox.putSignal(slot(s.id ^ 1, step), outbox, 0, count, arrived, s.id ^ 1, 1, SignalOp.ADD, s.neighbour);
        }
        for (Side s : sides) {
            arrived.waitUntil(s.id, Compare.GT, step);
            for (int i = 0; i < s.rows; i++) {
                inbox.getLocal(slot(s.id, step) + (long) i * s.columns, in[s.halo.row + i], s.halo.column, s.columns);
            }
        }
    }

    /** A neighbour can be one step ahead, so each side has two slots, used in turn. */
    private long slot(int side, int step) {
        return (2L * side + step % 2) * outbox.length;
    }

    /**
     * Point j of {@code sums} lies over point j + 2 of row i. The JIT vectorises a loop best if it cannot tell that
     * one iteration reads what another did, hence four names for the row. A loop this long also needs the
     * -XX:LoopUnrollLimit that 'jshmem run' sets.
     */
    private void applyStar(int i, double[] sums, int from, int to) {
        double[] farWest = aliases[0][i];
        double[] west = aliases[1][i];
        double[] east = aliases[2][i];
        double[] farEast = aliases[3][i];
        double[] farNorth = in[i - 2];
        double[] north = in[i - 1];
        double[] south = in[i + 1];
        double[] farSouth = in[i + 2];
        for (int j = from; j < to; j++) {
            double near = east[j + 3] - west[j + 1] + south[j + 2] - north[j + 2];
            double far = farEast[j + 4] - farWest[j] + farSouth[j + 2] - farNorth[j + 2];
            sums[j] += near / 4 + far / 8;
        }
    }

    private static void addOne(double[] row) {
        for (int j = RADIUS; j < row.length - RADIUS; j++) {
            row[j]++;
        }
    }

    /** The star adds up the grid's slopes, 1 each way, so every step adds exactly 2, unless a halo was stale. */
    private void check(int steps) {
        for (int i = first(top); i < end(top, height); i++) {
            for (int j = first(left); j < end(left, width); j++) {
                if (out[i][j] != 2.0 * steps) {
                    throw new IllegalStateException(
                            "wrong answer: " + out[i][j] + " at " + (top + i) + ", " + (left + j));
                }
            }
        }
        shmem.barrierAll();
    }

    private static Corner at(int i, int j) {
        return new Corner(i + RADIUS, j + RADIUS);
    }

    /** The star does not fit on the rim of the grid: this and {@link #end} leave the rim out. */
    private static int first(int origin) {
        return Math.max(0, RADIUS - origin);
    }

    private int end(int origin, int extent) {
        return Math.min(extent, size - RADIUS - origin);
    }
}
