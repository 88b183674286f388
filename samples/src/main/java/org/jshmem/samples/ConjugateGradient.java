package org.jshmem.samples;

import java.nio.file.Path;
import java.util.Locale;
import java.util.OptionalLong;
import org.jshmem.Checkpoint;
import org.jshmem.ProgramArguments;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.SymmetricDoubleArray;

/**
 * Solves Poisson's equation on a square grid by conjugate gradients, and saves a checkpoint every 100 steps. Kill it
 * and start it again: it carries on from there, and reaches the same bits. To watch that happen, give a step at which
 * the last PE dies: {@code jshmem run -n 3 --max-restarts 1 --sample cg 200 state 250}.
 */
public final class ConjugateGradient {
    private static final int SAVE_EVERY = 100;

    private final Shmem shmem;
    private final int size;
    private final int top;
    private final int rows;
    // Each PE holds a band of rows, framed by zeros or, in p, by its neighbours' rows.
    private final SymmetricDoubleArray x;
    private final SymmetricDoubleArray r;
    private final SymmetricDoubleArray p;
    private final SymmetricDoubleArray ap;

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            ProgramArguments arguments = new ProgramArguments(args, "cg [SIZE [FOLDER [DIE_AT_STEP]]]");
            int size = arguments.getInt(0, Math.max(150, shmem.nPes()), shmem.nPes(), 40_000);
            int dieAt = arguments.getInt(2, Integer.MAX_VALUE, 1, Integer.MAX_VALUE);
            new ConjugateGradient(shmem, size).run(Path.of(arguments.getString(1, "cg-checkpoint")), dieAt);
        });
    }

    private ConjugateGradient(Shmem shmem, int size) {
        this.shmem = shmem;
        this.size = size;
        top = topOf(shmem.myPe());
        rows = topOf(shmem.myPe() + 1) - top;
        long length = at(Math.ceilDiv(size, shmem.nPes()) + 1, -1);
        x = shmem.mallocDouble(length);
        r = shmem.mallocDouble(length);
        p = shmem.mallocDouble(length);
        ap = shmem.mallocDouble(length);
    }

    private void run(Path folder, int dieAt) {
        Checkpoint checkpoint = shmem.checkpoint(folder).add("x", x).add("r", r).add("p", p);
        checkpoint.require("size", "" + size);
        OptionalLong saved = checkpoint.restore();
        if (saved.isEmpty()) {
            poseProblem();
        } else if (shmem.myPe() == 0) {
            IO.println("cg: carrying on from step " + saved.getAsLong());
        }

        long step = saved.orElse(0);
        long start = System.nanoTime();
        for (double rr = dot(r, r); rr > 1e-20; ) {
            applyLaplacian();
            double alpha = rr / dot(p, ap);
            combine(x, 1, alpha, p);
            combine(r, 1, -alpha, ap);
            double before = rr;
            rr = dot(r, r);
            combine(p, rr / before, 1, r);
            if (++step % SAVE_EVERY == 0) {
                checkpoint.save(step);
            }
            if (step == dieAt && saved.isEmpty() && shmem.myPe() == shmem.nPes() - 1) {
                Runtime.getRuntime().halt(137); // as abrupt as kill -9
            }
        }
        double rate = (double) (step - saved.orElse(0)) * 1e9 / (double) (System.nanoTime() - start);

        long bits = checkAndDigest();
        if (shmem.myPe() == 0) {
            IO.println(String.format(
                    Locale.ROOT,
                    "cg: %d x %<d grid, %d steps on %d PEs, bits %016x, correct, %.1f steps/s",
                    size,
                    step,
                    shmem.nPes(),
                    bits,
                    rate));
        }
        checkpoint.delete();
    }

    /** Starts from x = 0, with the right-hand side that belongs to a known solution. */
    private void poseProblem() {
        for (int i = 0; i < rows; i++) {
            for (int j = 0; j < size; j++) {
                p.setLocal(at(i, j), solution(top + i, j));
            }
        }
        applyLaplacian();
        combine(r, 0, 1, ap);
        combine(p, 0, 1, ap);
    }

    private void applyLaplacian() {
        int me = shmem.myPe();
        if (me > 0) {
            p.put(at(top - topOf(me - 1), 0), p, at(0, 0), size, me - 1);
        }
        if (me < shmem.nPes() - 1) {
            p.put(at(-1, 0), p, at(rows - 1, 0), size, me + 1);
        }
        shmem.barrierAll();
        for (int i = 0; i < rows; i++) {
            for (long k = at(i, 0); k < at(i, size); k++) {
                double around =
                        p.getLocal(k - 1) + p.getLocal(k + 1) + p.getLocal(k - size - 2) + p.getLocal(k + size + 2);
                ap.setLocal(k, 4 * p.getLocal(k) - around);
            }
        }
    }

    /** A reduction adds in the same order in every run, so this gives the same bits each time. */
    private double dot(SymmetricDoubleArray u, SymmetricDoubleArray v) {
        double sum = 0;
        for (long k = at(0, 0); k < at(rows, -1); k++) {
            sum += u.getLocal(k) * v.getLocal(k);
        }
        return shmem.world().reduce(ReduceOp.SUM, sum);
    }

    /** Sets u to a * u + b * v. */
    private void combine(SymmetricDoubleArray u, double a, double b, SymmetricDoubleArray v) {
        for (long k = at(0, 0); k < at(rows, -1); k++) {
            u.setLocal(k, a * u.getLocal(k) + b * v.getLocal(k));
        }
    }

    private long checkAndDigest() {
        long digest = 0;
        for (int i = 0; i < rows; i++) {
            for (int j = 0; j < size; j++) {
                double found = x.getLocal(at(i, j));
                if (!(Math.abs(found - solution(top + i, j)) < 1e-4)) {
                    throw new IllegalStateException("wrong answer: " + found + " at " + (top + i) + ", " + j);
                }
                digest = 31 * digest + Double.doubleToLongBits(found);
            }
        }
        return shmem.world().reduce(ReduceOp.SUM, digest);
    }

    private static double solution(int i, int j) {
        return (i * 7 + j * 13) % 29;
    }

    private int topOf(int pe) {
        return pe * size / shmem.nPes();
    }

    private long at(int i, int j) {
        return (i + 1L) * (size + 2) + j + 1;
    }
}
