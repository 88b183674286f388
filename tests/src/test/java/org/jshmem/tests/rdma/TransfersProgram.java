package org.jshmem.tests.rdma;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import java.util.Arrays;
import org.jshmem.Compare;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.SignalOp;
import org.jshmem.SymmetricByteArray;
import org.jshmem.SymmetricIntArray;
import org.jshmem.SymmetricLongArray;
import org.jshmem.SymmetricShortArray;
import org.jshmem.tests.conformance.Pes;

/** Each way in which data crosses the fabric, few enough times for an emulated CPU. PE 0 prints each part that passed. */
public final class TransfersProgram {
    private static final int MIB_WORDS = 1 << 17;

    private TransfersProgram() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            assertThat(shmem.transport(Pes.next(shmem))).isEqualTo("ofi");
            // The JVM finds a null pointer by the signal that some of libfabric's libraries would take for themselves.
            assertThatNullPointerException()
                    .isThrownBy(() -> System.getProperty("no such").length());
            elements(shmem);
            passed(shmem, "elements");
            regrowth(shmem);
            passed(shmem, "regrowth");
            signals(shmem);
            passed(shmem, "signals");
            flood(shmem);
            passed(shmem, "flood");
            reduction(shmem);
            passed(shmem, "reduction");
        });
    }

    private static void passed(Shmem shmem, String part) {
        shmem.barrierAll();
        if (shmem.myPe() == 0) {
            System.out.println(part + " passed");
        }
    }

    /** A device reads the whole word round a narrow element. */
    private static void elements(Shmem shmem) {
        int next = Pes.next(shmem);
        SymmetricByteArray bytes = shmem.mallocByte(9);
        SymmetricShortArray shorts = shmem.mallocShort(9);
        SymmetricIntArray ints = shmem.mallocInt(9);
        SymmetricLongArray longs = shmem.mallocLong(9);
        for (int i = 0; i < 9; i++) {
            bytes.put(i, (byte) (3 - i), next);
            shorts.put(i, (short) (900 - 300 * i), next);
            ints.put(i, 300_000 - 100_000 * i, next);
            longs.put(i, (3L - i) << 40, next);
        }
        shmem.quiet();
        for (int i = 0; i < 9; i++) {
            assertThat(bytes.get(i, next)).isEqualTo((byte) (3 - i));
            assertThat(shorts.get(i, next)).isEqualTo((short) (900 - 300 * i));
            assertThat(ints.get(i, next)).isEqualTo(300_000 - 100_000 * i);
            assertThat(longs.get(i, next)).isEqualTo((3L - i) << 40);
        }
    }

    /** If a freed region stayed registered, the peer would write to its old pages, and the owner would see zeros. */
    private static void regrowth(Shmem shmem) {
        long[] data = new long[MIB_WORDS];
        for (int round = 1; round <= 3; round++) {
            SymmetricLongArray array = shmem.mallocLong((16L + round) * MIB_WORDS);
            long last = array.length() - MIB_WORDS;
            Arrays.fill(data, 10 * round + shmem.myPe());
            array.put(last, data, Pes.next(shmem));
            shmem.barrierAll();
            assertThat(array.getLocal(array.length() - 1)).isEqualTo(10L * round + Pes.previous(shmem));
            array.getInto(last, array, 0, MIB_WORDS, Pes.next(shmem));
            assertThat(array.getLocal(MIB_WORDS - 1)).isEqualTo(10L * round + shmem.myPe());
            array.free();
        }
    }

    private static void signals(Shmem shmem) {
        SymmetricLongArray array = shmem.mallocLong(MIB_WORDS);
        SymmetricLongArray signal = shmem.mallocLong(1);
        long[] data = new long[MIB_WORDS];
        int round = 0;
        for (int words : new int[] {1, 100, 3000, 5000, MIB_WORDS}) {
            Arrays.fill(data, ++round);
            array.putSignal(0, data, 0, words, signal, 0, 1, SignalOp.ADD, Pes.next(shmem));
            signal.waitUntil(0, Compare.GE, round);
            assertThat(array.getLocal(words - 1)).isEqualTo(round);
            shmem.barrierAll();
        }
    }

    /** Far more messages than a stream's window, from all PEs at once. */
    private static void flood(Shmem shmem) {
        int count = 40_000;
        SymmetricLongArray counter = shmem.mallocLong(1);
        for (int i = 0; i < count; i++) {
            counter.atomicAdd(0, 1, Pes.next(shmem));
        }
        shmem.barrierAll();
        assertThat(counter.atomicFetchAdd(0, 0, Pes.next(shmem))).isEqualTo(count);
    }

    private static void reduction(Shmem shmem) {
        SymmetricLongArray ones = shmem.mallocLong(MIB_WORDS);
        SymmetricLongArray sums = shmem.mallocLong(MIB_WORDS);
        for (int i = 0; i < MIB_WORDS; i += 1000) {
            ones.setLocal(i, 1);
        }
        shmem.world().reduce(ReduceOp.SUM, sums, ones, MIB_WORDS);
        for (int i = 0; i < MIB_WORDS; i += 1000) {
            assertThat(sums.getLocal(i)).isEqualTo(shmem.nPes());
        }
    }
}
