package org.jshmem.samples;

import java.util.Locale;
import org.jshmem.Compare;
import org.jshmem.ProgramArguments;
import org.jshmem.Shmem;
import org.jshmem.SignalOp;
import org.jshmem.SymmetricDoubleArray;
import org.jshmem.SymmetricLongArray;

/**
 * Adds the transpose of matrix A to B, and 1 to A, as the Transpose of the Parallel Research Kernels does. Each PE owns
 * a band of rows of both, cut into one square block per PE. It transposes each block and sends it with a signal.
 */
public final class Transpose {
    /** As many doubles as fill a cache line. */
    private static final int BAND = 8;

    private Transpose() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            ProgramArguments arguments = new ProgramArguments(args, "transpose [ORDER [STEPS]]");
            run(shmem, arguments.getInt(0, 1000, 1, 40_000), arguments.getInt(1, 200, 1, 1_000_000));
        });
    }

    private static void run(Shmem shmem, int leastOrder, int steps) {
        int me = shmem.myPe();
        int pes = shmem.nPes();
        int side = Math.ceilDiv(leastOrder, pes);
        long order = (long) side * pes;
        int area = side * side;
        double[][] a = new double[pes][area];
        double[][] b = new double[pes][area];
        double[] outbox = new double[area];
        SymmetricDoubleArray inbox = shmem.mallocDouble((long) area * pes);
        SymmetricLongArray arrived = shmem.mallocLong(pes);
        for (long row = 0; row < side; row++) {
            for (long column = 0; column < order; column++) {
                long value = ((long) me * side + row) * order + column;
                a[(int) (column / side)][(int) (row * side + column % side)] = (double) value;
            }
        }

        int timed = Math.ceilDiv(steps, 2); // the first half warms the JIT up
        long start = 0;
        for (int step = 0; step < steps; step++) {
            if (step == steps - timed) {
                start = System.nanoTime();
            }
            transpose(a[me], outbox, side);
            add(outbox, b[me]);
            for (int phase = 1; phase < pes; phase++) {
                int to = (me + phase) % pes;
                int from = (me - phase + pes) % pes;
                transpose(a[to], outbox, side);
                inbox.putSignal((long) me * area, outbox, 0, area, arrived, me, 1, SignalOp.ADD, to);
                arrived.waitUntil(from, Compare.GT, step);
                // The JIT vectorises the sum of two arrays, which pays for the copy.
                inbox.getLocal((long) from * area, outbox, 0, area);
                add(outbox, b[from]);
            }
            shmem.barrierAll(); // the inboxes are free again
        }
        double micros = (System.nanoTime() - start) / 1e3;

        for (long row = 0; row < side; row++) {
            for (long column = 0; column < order; column++) {
                long expected = steps * (column * order + (long) me * side + row) + steps * (steps - 1L) / 2;
                double found = b[(int) (column / side)][(int) (row * side + column % side)];
                if (found != (double) expected) {
                    throw new IllegalStateException("wrong answer: " + found + " for " + expected);
                }
            }
        }
        shmem.barrierAll();
        if (me == 0) {
            double bytes = 2.0 * Double.BYTES * order * order * timed;
            IO.println(String.format(
                    Locale.ROOT,
                    "transpose: %d x %<d matrix, %d steps on %d PEs, correct, %.1f MB/s",
                    order,
                    steps,
                    pes,
                    bytes / micros));
        }
    }

    /** Works in bands of rows. Each then gets its 1 while it is in the cache, in a loop that the JIT vectorises. */
    private static void transpose(double[] block, double[] outbox, int side) {
        int row = 0;
        for (; row + BAND <= side; row += BAND) {
            transposeBand(block, outbox, side, row);
            addOne(block, row * side, (row + BAND) * side);
        }
        for (; row < side; row++) {
            for (int i = 0; i < side; i++) {
                outbox[i * side + row] = block[row * side + i]++;
            }
        }
    }

    /** Written out, since the JIT would pay for starting an inner loop at every column. */
    private static void transposeBand(double[] block, double[] outbox, int side, int row) {
        for (int i = 0; i < side; i++) {
            int from = row * side + i;
            int to = i * side + row;
            outbox[to] = block[from];
            outbox[to + 1] = block[from + side];
            outbox[to + 2] = block[from + 2 * side];
            outbox[to + 3] = block[from + 3 * side];
            outbox[to + 4] = block[from + 4 * side];
            outbox[to + 5] = block[from + 5 * side];
            outbox[to + 6] = block[from + 6 * side];
            outbox[to + 7] = block[from + 7 * side];
        }
    }

    private static void addOne(double[] block, int from, int to) {
        for (int i = from; i < to; i++) {
            block[i]++;
        }
    }

    private static void add(double[] transposed, double[] block) {
        for (int i = 0; i < block.length; i++) {
            block[i] += transposed[i];
        }
    }
}
