package org.jshmem.samples;

import java.util.Locale;
import org.jshmem.Compare;
import org.jshmem.ProgramArguments;
import org.jshmem.Shmem;
import org.jshmem.SymmetricDoubleArray;
import org.jshmem.SymmetricLongArray;

/**
 * Sweeps a grid in which each point needs those above it and to its left, as Synch_p2p of the Parallel Research Kernels
 * does. Each PE owns a strip of columns and hands the end of each row to the next, so the PEs work as a pipeline.
 */
public final class Wavefront {
    private Wavefront() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            ProgramArguments arguments = new ProgramArguments(args, "wavefront [SIZE [SWEEPS]]");
            int size = arguments.getInt(0, Math.max(1000, shmem.nPes()), shmem.nPes(), 1_000_000);
            run(shmem, size, arguments.getInt(1, 50, 1, 1_000_000));
        });
    }

    private static void run(Shmem shmem, int size, int sweeps) {
        int me = shmem.myPe();
        int last = shmem.nPes() - 1;
        int left = (int) ((long) me * size / shmem.nPes());
        int width = (int) ((me + 1L) * size / shmem.nPes()) - left;
        // Row 0 is the grid's rim. So is PE 0's column 0; the other PEs' is a copy of their left neighbour's last.
        double[][] grid = new double[size + 1][width + 1];
        for (int j = 0; j <= width; j++) {
            grid[0][j] = left + j;
        }
        SymmetricDoubleArray edge = shmem.mallocDouble(size + 1L);
        SymmetricLongArray arrived = shmem.mallocLong(1);

        int timed = Math.ceilDiv(sweeps, 2); // the first half warms the JIT up
        long start = 0;
        for (int sweep = 0; sweep < sweeps; sweep++) {
            if (sweep == sweeps - timed) {
                start = System.nanoTime();
            }
            if (me == 0) {
                arrived.waitUntil(0, Compare.GE, sweep);
                grid[0][0] = edge.getLocal(0);
            }
            for (int i = 1; i <= size; i++) {
                if (me > 0) {
                    arrived.waitUntil(0, Compare.GE, (long) sweep * size + i);
                }
                grid[i][0] = me > 0 ? edge.getLocal(i) : i;
                sweepRow(grid[i - 1], grid[i]);
                if (me < last) {
                    edge.put(i, grid[i][width], me + 1);
                    shmem.fence(); // the value lands before the news of it
                    arrived.atomicInc(0, me + 1);
                }
            }
            if (me == last) { // The far corner feeds the near one, so that one sweep must follow another.
                edge.put(0, -grid[size][width], 0);
                shmem.fence();
                arrived.atomicInc(0, 0);
            }
        }
        shmem.barrierAll();
        double micros = (System.nanoTime() - start) / 1e3;

        if (me == last) {
            if (grid[size][width] != 2.0 * size * sweeps) {
                throw new IllegalStateException("wrong answer: " + grid[size][width] + " in the corner");
            }
            IO.println(String.format(
                    Locale.ROOT,
                    "wavefront: %d x %<d grid, %d sweeps on %d PEs, correct, %.1f MFlop/s",
                    size,
                    sweeps,
                    shmem.nPes(),
                    2.0 * size * size * timed / micros));
        }
    }

    private static void sweepRow(double[] above, double[] row) {
        double value = row[0];
        for (int j = 1; j < row.length; j++) {
            value += above[j] - above[j - 1];
            row[j] = value;
        }
    }
}
