package org.jshmem.samples;

import java.util.Locale;
import java.util.random.RandomGenerator;
import org.jshmem.ProgramArguments;
import org.jshmem.RandomStreams;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;

/**
 * Updates random words of a table that is spread over all PEs, like HPC Challenge's RandomAccess. The updates are
 * atomic, so none is lost, and return nothing, so no PE waits for one.
 */
public final class RandomAccess {
    /** Each batch of updates has a stream of its own, so the numbers do not depend on which PE draws them. */
    private static final int BATCH = 1024;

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
        long total = (long) updates * shmem.nPes();

        long untimed = total / 2 / BATCH * BATCH; // the first half warms the JIT up
        long balance = update(shmem, table, 0, untimed);
        long start = System.nanoTime();
        balance += update(shmem, table, untimed, total);
        double micros = (System.nanoTime() - start) / 1e3;

        for (int i = 0; i < words; i++) {
            balance -= table.getLocal(i) * weight((long) i * shmem.nPes() + shmem.myPe());
        }
        if (shmem.world().reduce(ReduceOp.SUM, balance) != 0) {
            throw new IllegalStateException("wrong answer: updates were lost or went astray");
        }
        if (shmem.myPe() == 0) {
            IO.println(String.format(
                    Locale.ROOT,
                    "random-access: %d updates on %d PEs, correct, %.2f Mupdates/s",
                    total,
                    shmem.nPes(),
                    (total - untimed) / micros));
        }
    }

    /** Does this PE's batches of a range of updates. Returns the sum of what it added, each weighted by its place. */
    private static long update(Shmem shmem, SymmetricLongArray table, long from, long to) {
        int pes = shmem.nPes();
        long added = 0;
        for (long first = from + (long) BATCH * shmem.myPe(); first < to; first += (long) BATCH * pes) {
            RandomGenerator random = RandomStreams.of(1).stream(first);
            for (long n = first; n < Math.min(first + BATCH, to); n++) {
                long word = random.nextLong(table.length() * pes);
                long value = random.nextLong();
                table.atomicAdd(word / pes, value, (int) (word % pes));
                added += value * weight(word);
            }
        }
        shmem.barrierAll();
        return added;
    }

    private static long weight(long word) {
        return 2 * word + 1;
    }
}
