package org.jshmem.samples;

import java.util.Locale;
import java.util.SplittableRandom;
import org.jshmem.ProgramArguments;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;

/**
 * Updates random words of a table that is spread over all PEs, like HPC Challenge's RandomAccess. The updates are
 * atomic, so none is lost, and return nothing, so no PE waits for one.
 */
public final class RandomAccess {
    private RandomAccess() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            ProgramArguments arguments = new ProgramArguments(args, "random-access [WORDS_PER_PE [UPDATES_PER_PE]]");
            run(
                    shmem,
                    arguments.getInt(0, 1 << 20, 1, 2_000_000_000),
                    arguments.getInt(1, 2_000_000, 1, 2_000_000_000));
        });
    }

    private static void run(Shmem shmem, int words, int updates) {
        SymmetricLongArray table = shmem.mallocLong(words);
        SplittableRandom random = new SplittableRandom(shmem.myPe());

        int timed = Math.ceilDiv(updates, 2); // the first half warms the JIT up
        long balance = update(shmem, table, random, updates - timed);
        long start = System.nanoTime();
        balance += update(shmem, table, random, timed);
        double micros = (System.nanoTime() - start) / 1e3;

        for (int i = 0; i < words; i++) {
            balance -= table.getLocal(i) * weight(i, shmem.myPe(), words);
        }
        if (shmem.world().reduce(ReduceOp.SUM, balance) != 0) {
            throw new IllegalStateException("wrong answer: updates were lost or went astray");
        }
        if (shmem.myPe() == 0) {
            IO.println(String.format(
                    Locale.ROOT,
                    "random-access: %d updates on %d PEs, correct, %.2f Mupdates/s",
                    (long) updates * shmem.nPes(),
                    shmem.nPes(),
                    (double) timed * shmem.nPes() / micros));
        }
    }

    /** Returns the sum of what it added, each value weighted by its place. */
    private static long update(Shmem shmem, SymmetricLongArray table, SplittableRandom random, int count) {
        int words = (int) table.length();
        long added = 0;
        for (int n = 0; n < count; n++) {
            int i = random.nextInt(words);
            int pe = random.nextInt(shmem.nPes());
            long value = random.nextLong();
            table.atomicAdd(i, value, pe);
            added += value * weight(i, pe, words);
        }
        shmem.barrierAll();
        return added;
    }

    private static long weight(int i, int pe, int words) {
        return 2 * ((long) pe * words + i) + 1;
    }
}
