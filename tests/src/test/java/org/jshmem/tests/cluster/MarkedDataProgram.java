package org.jshmem.tests.cluster;

import java.util.Arrays;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.SymmetricLongArray;

/**
 * PE 1 puts words that a capture would show, in short and long pieces, and gets them back. However the job ends, PE 0
 * then says whether its array holds anything else.
 */
public final class MarkedDataProgram {
    /** It reads the same in either byte order. */
    static final String MARK = "TOP__POT";

    private static final long MARK_BITS = 0x544F505F5F504F54L;
    private static final int ROUNDS = 6;
    private static final int BLOCK = 20_000;

    private MarkedDataProgram() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            SymmetricLongArray words = shmem.mallocLong(ROUNDS * BLOCK);
            try {
                for (int round = 0; round < ROUNDS && shmem.myPe() == 1; round++) {
                    long[] block = new long[round % 2 == 0 ? BLOCK : 10];
                    Arrays.fill(block, MARK_BITS);
                    words.put((long) round * BLOCK, block, 0);
                    shmem.quiet();
                    long[] back = new long[block.length];
                    words.getInto((long) round * BLOCK, back, 0);
                    if (!Arrays.equals(back, block)) {
                        System.out.println("PE 1 got wrong data");
                    }
                }
                shmem.barrierAll();
            } catch (ShmemException e) {
                report(shmem, words);
                throw e;
            }
            report(shmem, words);
        });
    }

    private static void report(Shmem shmem, SymmetricLongArray words) {
        long wrong = 0;
        for (long i = 0; i < words.length(); i++) {
            wrong += words.getLocal(i) == 0 || words.getLocal(i) == MARK_BITS ? 0 : 1;
        }
        System.out.println("PE " + shmem.myPe() + " has " + wrong + " wrong words");
    }
}
