package org.jshmem.tests.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.tests.conformance.Pes.next;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.SymmetricDoubleArray;
import org.jshmem.SymmetricFloatArray;
import org.jshmem.SymmetricIntArray;
import org.jshmem.SymmetricLongArray;
import org.jshmem.junit.ShmemTest;

class AtomicsTest {
    private static final long BEFORE = -12;

    /** An operation on an element that holds BEFORE. Either name may be absent. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Case(List<TestedType> types, String plain, String fetching, long after, Object... operands) {}

    private static final List<Case> CASES = List.of(
            new Case(TestedType.ATOMIC, null, "atomicFetch", BEFORE),
            new Case(TestedType.ATOMIC, "atomicSet", "atomicSwap", -7, -7),
            new Case(TestedType.ATOMIC, null, "atomicCompareSwap", 3, BEFORE, 3),
            new Case(TestedType.ATOMIC, null, "atomicCompareSwap", BEFORE, 12, 3),
            new Case(TestedType.ATOMIC, "atomicAdd", "atomicFetchAdd", 8, 20),
            new Case(TestedType.WORDS, "atomicInc", "atomicFetchInc", BEFORE + 1),
            new Case(TestedType.WORDS, "atomicAnd", "atomicFetchAnd", BEFORE & 30, 30),
            new Case(TestedType.WORDS, "atomicOr", "atomicFetchOr", BEFORE | 30, 30),
            new Case(TestedType.WORDS, "atomicXor", "atomicFetchXor", BEFORE ^ 30, 30));

    @Everywhere
    void everyAtomicInEveryForm(Shmem shmem) {
        int pe = next(shmem);
        for (TestedType type : TestedType.ATOMIC) {
            Typed array = type.malloc(shmem, 9);
            Typed symmetricResult = type.malloc(shmem, 2);
            for (Case atomic :
                    CASES.stream().filter(c -> c.types.contains(type)).toList()) {
                long plain = atomic.plain == null ? atomic.after : BEFORE;
                array.call("put", 0, type.array(0, plain, 0, BEFORE, 0, BEFORE, 0, BEFORE, 0), pe);
                shmem.fence();
                if (atomic.plain != null) {
                    array.call(atomic.plain, arguments(1, atomic, pe));
                }
                assertThat(array.number(atomic.fetching, arguments(3, atomic, pe)))
                        .isEqualTo(BEFORE);
                Object result = type.array(0, 0);
                array.call(atomic.fetching + "Nbi", arguments(5, atomic, result, 1, pe));
                array.call(atomic.fetching + "Nbi", arguments(7, atomic, symmetricResult.set(0, 0), 1, pe));
                shmem.quiet();
                assertThat(TestedType.longs(result)).containsExactly(0, BEFORE).isEqualTo(symmetricResult.local());

                Object all = type.array(new long[9]);
                array.call("getInto", 0, all, pe);
                long after = atomic.after;
                assertThat(TestedType.longs(all))
                        .as("%s on %s", atomic.fetching, type)
                        .containsExactly(0, after, 0, after, 0, after, 0, after, 0);
            }
        }
    }

    @Everywhere
    void atomicsFromAllTransportsOnOneWordLoseNothing(Shmem shmem) {
        int rounds = 100;
        SymmetricLongArray longs = shmem.mallocLong(1);
        SymmetricIntArray ints = shmem.mallocInt(2);
        SymmetricFloatArray floats = shmem.mallocFloat(1);
        SymmetricDoubleArray doubles = shmem.mallocDouble(1);
        long[] tickets = new long[rounds];
        for (int i = 0; i < rounds; i++) {
            longs.atomicFetchIncNbi(0, tickets, i, 0);
            ints.atomicAdd(0, -1, 0);
            floats.atomicAdd(0, 0.5f, 0);
            doubles.atomicAdd(0, 0.25, 0);
        }
        for (int seen = 0, expected = -1;
                seen != expected;
                seen = ints.atomicCompareSwap(1, expected, expected + 1, 0)) {
            expected = seen;
        }
        shmem.barrierAll();

        long total = (long) rounds * shmem.nPes();
        long[] taken = new long[(int) total];
        LongStream.of(tickets).forEach(ticket -> taken[(int) ticket]++);
        shmem.world().reduce(ReduceOp.SUM, taken);
        assertThat(taken).containsOnly(1);
        assertThat(ints.get(0, 0)).isEqualTo(-total);
        assertThat(ints.get(1, 0)).isEqualTo(shmem.nPes());
        assertThat(floats.get(0, 0)).isEqualTo(total * 0.5f);
        assertThat(doubles.get(0, 0)).isEqualTo(total * 0.25);
    }

    @Everywhere
    void aBarrierCompletesNonBlockingFetches(Shmem shmem) {
        SymmetricIntArray counter = shmem.mallocInt(1);
        int[] fetched = new int[shmem.nPes()];
        for (int pe = 0; pe < fetched.length; pe++) {
            fetched[pe] = -1;
            counter.atomicFetchAddNbi(0, 1, fetched, pe, pe);
        }
        shmem.barrierAll();
        assertThat(counter.getLocal(0)).isEqualTo(shmem.nPes());
        for (int value : fetched) {
            assertThat(value).isBetween(0, shmem.nPes() - 1);
        }
    }

    @ShmemTest(pes = 2)
    void aLongRunOfFetchesCountsUpAndSparesAdjacentWords(Shmem shmem) {
        SymmetricIntArray words = shmem.mallocInt(3);
        if (shmem.myPe() == 0) {
            for (int i = 0; i < 25_000; i++) {
                assertThat(words.atomicFetchInc(1, 1)).isEqualTo(i);
            }
            assertThat(List.of(words.get(0, 1), words.get(2, 1))).containsOnly(0);
        }
    }

    @ShmemTest(pes = 2)
    void floatingPointAtomicsKeepAndCompareBits(Shmem shmem) {
        int pe = next(shmem);
        SymmetricDoubleArray doubles = shmem.mallocDouble(1);
        SymmetricFloatArray floats = shmem.mallocFloat(1);
        doubles.atomicSwap(0, -0.0, pe);
        floats.atomicSwap(0, -0.0f, pe);
        doubles.atomicCompareSwap(0, 0.0, 1, pe);
        floats.atomicCompareSwap(0, 0.0f, 1, pe);
        assertThat(Double.doubleToRawLongBits(doubles.atomicSwap(0, Double.NaN, pe)))
                .isEqualTo(Long.MIN_VALUE);
        assertThat(Float.floatToRawIntBits(floats.atomicSwap(0, Float.NaN, pe))).isEqualTo(Integer.MIN_VALUE);
        assertThat(doubles.atomicFetchAdd(0, 1, pe)).isNaN();
        doubles.atomicCompareSwap(0, Double.NaN, Math.PI, pe);
        floats.atomicCompareSwap(0, Float.NaN, 0.1f, pe);
        assertThat(doubles.atomicFetch(0, pe)).isEqualTo(Math.PI);
        assertThat(floats.atomicFetch(0, pe)).isEqualTo(0.1f);
    }

    private static Object[] arguments(long i, Case atomic, Object... rest) {
        List<Object> all = new ArrayList<>(List.of(i));
        all.addAll(List.of(atomic.operands));
        all.addAll(List.of(rest));
        return all.toArray();
    }
}
