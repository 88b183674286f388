package org.jshmem.samples;

import java.util.Arrays;
import java.util.Locale;
import org.jshmem.ProgramArguments;
import org.jshmem.RandomStreams;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;

/**
 * Reads random words of a table that is spread over all PEs, like bale's index-gather. The gets are non-blocking, so
 * over a network thousands share one round trip; {@code quiet} waits for them all.
 */
public final class IndexGather {
    private IndexGather() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            ProgramArguments arguments = new ProgramArguments(args, "index-gather [WORDS_PER_PE [READS_PER_PE]]");
            run(
                    shmem,
                    arguments.getInt(0, 1 << 20, 1, 2_000_000_000),
                    arguments.getInt(1, 1_000_000, 1, 2_000_000_000));
        });
    }

    private static void run(Shmem shmem, int words, int reads) {
        int pes = shmem.nPes();
        // Word g of the whole table is word g / pes on PE g % pes, and holds -1 - g.
        SymmetricLongArray table = shmem.mallocLong(words);
        for (long i = 0; i < words; i++) {
            table.setLocal(i, -1 - (i * pes + shmem.myPe()));
        }
        // Each read draws from the stream of its own number, and not from one of its PE.
        RandomStreams streams = RandomStreams.of(1);
        long first = (long) reads * shmem.myPe();
        long[] wanted = new long[reads];
        Arrays.setAll(wanted, n -> streams.stream(first + n).nextLong((long) words * pes));
        long[] found = new long[reads];
        shmem.barrierAll();

        int timed = Math.ceilDiv(reads, 2); // the first half warms the JIT up
        gather(shmem, table, wanted, found, timed, reads);
        long start = System.nanoTime();
        gather(shmem, table, wanted, found, 0, timed);
        double micros = (System.nanoTime() - start) / 1e3;

        for (int n = 0; n < reads; n++) {
            if (found[n] != -1 - wanted[n]) {
                throw new IllegalStateException("wrong answer: " + found[n] + " from word " + wanted[n]);
            }
        }
        shmem.barrierAll();
        if (shmem.myPe() == 0) {
            IO.println(String.format(
                    Locale.ROOT,
                    "index-gather: %d reads on %d PEs, correct, %.2f Mreads/s",
                    (long) reads * pes,
                    pes,
                    (double) timed * pes / micros));
        }
    }

    private static void gather(Shmem shmem, SymmetricLongArray table, long[] wanted, long[] found, int from, int to) {
        int pes = shmem.nPes();
        for (int n = from; n < to; n++) {
            table.getIntoNbi(wanted[n] / pes, found, n, 1, (int) (wanted[n] % pes));
        }
        shmem.quiet();
        shmem.syncAll();
    }
}
