package org.jshmem.tests.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.jshmem.Compare;
import org.jshmem.Context;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.SignalOp;
import org.jshmem.SymmetricLongArray;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.Tag;

/** Stress for the memory model: PE 0 writes as fast as it can, while another PE looks for anything out of order. */
class OrderingTest {
    @ShmemTest(pes = 2)
    void putFenceFlagAMillionTimesNeverShowsStaleData(Shmem shmem) {
        int rounds = 1_000_000;
        SymmetricLongArray data = shmem.mallocLong(1);
        SymmetricLongArray flag = shmem.mallocLong(1);
        for (long round = 1; shmem.myPe() == 0 && round <= rounds; round++) {
            data.put(0, round, 1);
            shmem.fence();
            flag.put(0, round, 1);
        }
        for (long seen = 0; shmem.myPe() == 1 && seen < rounds; ) {
            seen = flag.waitUntil(0, Compare.GT, seen);
            assertThat(data.getLocal(0)).isGreaterThanOrEqualTo(seen);
        }
    }

    @ShmemTest(pes = 2)
    void aSignalNeverOvertakesItsData(Shmem shmem) {
        SymmetricLongArray data = shmem.mallocLong(50_000);
        SymmetricLongArray signal = shmem.mallocLong(1);
        long[] block = new long[50_000];
        try (Context context = shmem.createContext()) {
            for (int round = 1; round <= 400; round++) {
                int count = round % 40 == 0 ? block.length : round;
                if (shmem.myPe() == round % 2) {
                    Arrays.fill(block, 0, count, round);
                    data.with(context).putSignal(0, block, 0, count, signal, 0, round, SignalOp.SET, Pes.next(shmem));
                } else {
                    signal.waitUntil(0, Compare.EQ, round);
                    assertThat(data.getLocal(count - 1)).isEqualTo(round);
                    assertThat(data.getLocal(count / 2)).isEqualTo(round);
                }
            }
        }
    }

    @ShmemTest(
            pes = 3,
            spml = {"shm", "tcp", "mixed"})
    void quietMakesAPutVisibleToAThirdPe(Shmem shmem) {
        SymmetricLongArray data = shmem.mallocLong(1);
        SymmetricLongArray flag = shmem.mallocLong(1);
        for (long round = 1; round <= 300; round++) {
            if (shmem.myPe() == 0) {
                data.put(0, round, 2);
                shmem.quiet();
                flag.atomicSet(0, round, 1);
            } else if (shmem.myPe() == 1) {
                long seen = flag.waitUntil(0, Compare.GE, round);
                assertThat(data.get(0, 2)).isGreaterThanOrEqualTo(seen);
            }
        }
    }

    @ShmemTest(pes = 2)
    void wordsAreNeverTorn(Shmem shmem) {
        long bothHalves = 0x1_0000_0001L;
        int rounds = 300_000;
        SymmetricLongArray word = shmem.mallocLong(1);
        var padding = shmem.mallocByte(7);
        byte[] bytes = new byte[7];
        for (int round = 1; shmem.myPe() == 0 && round <= rounds; round++) {
            // Frames of odd lengths make socket reads end inside a word.
            padding.put(0, bytes, 0, round % 8, 1);
            shmem.fence();
            word.put(0, round * bothHalves, 1);
        }
        for (long seen = 0; shmem.myPe() == 1 && seen != rounds * bothHalves; ) {
            seen = word.getLocal(0);
            if (seen % bothHalves != 0) {
                throw new AssertionError("torn: " + Long.toHexString(seen));
            }
        }
    }

    @ShmemTest(pes = 3, spml = "mixed")
    void aStormOfAtomicsOverBothTransportsLosesNone(Shmem shmem) {
        SymmetricLongArray word = shmem.mallocLong(1);
        SymmetricLongArray done = shmem.mallocLong(1);
        long added = 0;
        // PEs 0 and 1 keep adding for as long as the additions of PE 2, which come over TCP, take.
        for (; shmem.myPe() == 2 ? added < 200_000 : done.getLocal(0) == 0; added++) {
            word.atomicInc(0, 0);
        }
        shmem.quiet();
        if (shmem.myPe() == 2) {
            done.put(0, 1, 0);
            done.put(0, 1, 1);
        }
        assertThat(shmem.world().reduce(ReduceOp.SUM, added)).isEqualTo(word.get(0, 0));
    }

    @ShmemTest(pes = 5, spml = "shm")
    void tenThousandBarriersOnMorePesThanCores(Shmem shmem) {
        barriers(shmem, 10_000);
    }

    @Tag("slow")
    @ShmemTest(
            pes = 5,
            spml = {"tcp", "mixed"},
            timeoutSeconds = 110)
    void andSoOverTcp(Shmem shmem) {
        barriers(shmem, 10_000);
    }

    private static void barriers(Shmem shmem, int rounds) {
        SymmetricLongArray counter = shmem.mallocLong(1);
        for (long round = 1; round <= rounds; round++) {
            counter.atomicInc(0, Pes.next(shmem));
            shmem.barrierAll();
            assertThat(counter.getLocal(0)).isBetween(round, round + 1);
        }
    }
}
