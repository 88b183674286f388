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
    private static final int TILE = 32;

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

    /** Works in tiles, which stay in the cache. A band of them then gets its 1 in a loop that the JIT vectorises. */
    private static void transpose(double[] block, double[] outbox, int side) {
        for (int left = 0; left < side; left += TILE) {
            int right = Math.min(left + TILE, side);
            for (int top = 0; top < side; top += TILE) {
                transposeTile(block, outbox, side, top, left, right);
            }
            addOne(block, left * side, right * side);
        }
    }

    private static void transposeTile(double[] block, double[] outbox, int side, int top, int left, int right) {
        int bottom = Math.min(top + TILE, side);
        for (int i = top; i < bottom; i++) {
            for (int j = left; j < right; j++) {
                outbox[i * side + j] = block[j * side + i];
            }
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
