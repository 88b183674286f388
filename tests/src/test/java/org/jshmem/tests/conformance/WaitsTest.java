package org.jshmem.tests.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jshmem.tests.conformance.Pes.next;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jshmem.Compare;
import org.jshmem.Shmem;
import org.jshmem.ShmemTimeoutException;
import org.jshmem.SymmetricIntArray;
import org.jshmem.SymmetricLongArray;
import org.jshmem.SymmetricShortArray;
import org.jshmem.junit.ShmemTest;

class WaitsTest {
    private static final Duration ENDLESS = ChronoUnit.FOREVER.getDuration();
    private static final long[] ELEMENTS = {-3, 0, 5, 0};

    @ShmemTest(pes = 1, spml = "shm")
    void everyFormWithEveryComparisonAndMask(Shmem shmem) {
        for (TestedType type : TestedType.WAITABLE) {
            Typed array = type.malloc(shmem, 6).set(9).derive("slice", 1, 4).set(ELEMENTS);
            for (Compare cmp : Compare.values()) {
                for (long[] wanted : List.of(new long[4], new long[] {-3, 1, 4, 0})) {
                    Object values = wanted[0] == 0 ? 0 : type.array(wanted);
                    BitSet matching = new BitSet();
                    IntStream.range(0, 4).forEach(i -> matching.set(i, holds(cmp, ELEMENTS[i], wanted[i])));
                    checkEachElement(array, cmp, wanted, matching);
                    checkSets(array, List.of(cmp, values), matching, 4);
                    for (long mask = 0; mask < 16; mask++) {
                        BitSet excluded = BitSet.valueOf(new long[] {mask});
                        BitSet left = (BitSet) matching.clone();
                        left.andNot(excluded);
                        checkSets(array, List.of(cmp, values, excluded), left, 4 - excluded.cardinality());
                        assertThat(excluded).isEqualTo(BitSet.valueOf(new long[] {mask}));
                    }
                }
            }
            Typed empty = array.derive("slice", 0, 0);
            checkSets(empty, List.of(Compare.EQ, 1), new BitSet(), 0);
            checkSets(array.set(0, 0, 0, 0), List.of(Compare.EQ, 0), BitSet.valueOf(new long[] {15}), 4);
            checkSets(array, List.of(Compare.EQ, type.array(0, 0, 0, 0)), BitSet.valueOf(new long[] {15}), 4);
        }
    }

    @Everywhere
    void aPutWithNoQuietEndsAWaitATestLoopAndASpin(Shmem shmem) {
        SymmetricIntArray flags = shmem.mallocInt(2);
        SymmetricShortArray small = shmem.mallocShort(2);
        flags.put(0, 7, next(shmem));
        assertThat(flags.waitUntil(0, Compare.NE, 0)).isEqualTo(7);
        flags.put(1, 8, next(shmem));
        while (!flags.test(1, Compare.NE, 0)) {
            Thread.onSpinWait();
        }
        small.put(0, (short) 9, next(shmem));
        while (small.getLocal(0) == 0) {
            Thread.yield();
        }
        small.put(1, (short) -9, next(shmem));
        assertThat(small.waitUntil(1, Compare.LT, (short) 0)).isEqualTo((short) -9);
        assertThat(flags.getLocal(1) + small.getLocal(0)).isEqualTo(17);
    }

    @Everywhere
    void setsOfFlagsAreAwaitedAsTheyArrive(Shmem shmem) {
        int n = shmem.nPes();
        SymmetricLongArray flags = shmem.mallocLong(3L * n);
        BitSet seen = new BitSet();
        announce(shmem, flags, 0);
        for (long i; (i = flags.slice(0, n).waitUntilAny(Compare.NE, 0, seen)) >= 0; seen.set((int) i)) {
            assertThat(flags.getLocal(i)).isEqualTo(i + 1);
        }
        assertThat(seen.cardinality()).isEqualTo(n);
        seen.clear();
        announce(shmem, flags, n);
        while (seen.cardinality() < n) {
            BitSet fresh = flags.slice(n, n).waitUntilSome(Compare.GT, 0, seen);
            assertThat(fresh.isEmpty() || fresh.intersects(seen)).isFalse();
            seen.or(fresh);
        }
        announce(shmem, flags, 2 * n);
        flags.slice(2L * n, n)
                .waitUntilAll(Compare.EQ, LongStream.rangeClosed(1, n).toArray());
        assertThat(flags.testAll(Compare.GT, 0)).isTrue();
    }

    @ShmemTest(pes = 1, spml = "shm")
    void everyMatchingIndexTurnsUp(Shmem shmem) {
        SymmetricIntArray flags = shmem.mallocInt(7);
        assertThat(distinct(LongStream.generate(() -> flags.testAny(Compare.EQ, 0))))
                .hasSize(7);
        assertThat(distinct(LongStream.generate(() -> flags.waitUntilAny(Compare.EQ, 0))))
                .hasSize(7);
        assertThat(distinct(LongStream.generate(() -> flags.slice(1, 5).testAny(Compare.EQ, 0))))
                .hasSize(5);
    }

    @ShmemTest(pes = 1, spml = "shm")
    void anotherThreadsPlainStoreEndsAWait(Shmem shmem) throws Exception {
        SymmetricLongArray flag = shmem.mallocLong(1);
        var waiter = Pes.start(() -> flag.waitUntil(0, Compare.NE, 0));
        Thread.sleep(20);
        flag.localSegment().fill((byte) -1);
        shmem.quiet();
        assertThat(waiter.get()).isEqualTo(-1);
    }

    @ShmemTest(pes = 2)
    void aTimeLimitSaysWhatWasAwaitedAndIsNeverEarly(Shmem shmem) {
        SymmetricLongArray flags = shmem.mallocLong(5);
        long start = System.nanoTime();
        assertThatThrownBy(() -> flags.waitUntil(3, Compare.GE, 8, Duration.ofMillis(30)))
                .isInstanceOf(ShmemTimeoutException.class)
                .hasMessageContainingAll("PE " + shmem.myPe(), "element 3", "GE 8", "it is 0");
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(30));
        shmem.barrierAll();
        flags.put(3, 8, next(shmem));
        assertThat(flags.waitUntil(3, Compare.GE, 8, ENDLESS)).isEqualTo(8);
    }

    private static void announce(Shmem shmem, SymmetricLongArray flags, int first) {
        for (int pe = 0; pe < shmem.nPes(); pe++) {
            flags.atomicSet(first + shmem.myPe(), shmem.myPe() + 1, pe);
        }
    }

    private static Set<Long> distinct(LongStream answers) {
        return answers.limit(1000).boxed().collect(Collectors.toSet());
    }

    private static void checkEachElement(Typed array, Compare cmp, long[] wanted, BitSet matching) {
        for (int i = 0; i < wanted.length; i++) {
            assertThat(array.call("test", i, cmp, wanted[i])).isEqualTo(matching.get(i));
            checkWait(array, "waitUntil", List.of(i, cmp, wanted[i]), matching.get(i), List.of(ELEMENTS[i]));
        }
    }

    private static void checkSets(Typed array, List<Object> arguments, BitSet matching, int watched) {
        boolean all = matching.cardinality() == watched;
        boolean some = watched == 0 || !matching.isEmpty();
        List<Long> any = matching.isEmpty()
                ? List.of(-1L)
                : matching.stream().asLongStream().boxed().toList();
        assertThat(array.call("testAll", arguments.toArray())).isEqualTo(all);
        assertThat(array.number("testAny", arguments.toArray())).isIn(any);
        assertThat(array.call("testSome", arguments.toArray())).isEqualTo(matching);
        checkWait(array, "waitUntilAll", arguments, all, List.of("nothing"));
        checkWait(array, "waitUntilAny", arguments, some, any);
        checkWait(array, "waitUntilSome", arguments, some, List.of(matching));
    }

    /** A wait that can end does so at once with or without a limit, and any other runs into its limit. */
    private static void checkWait(Typed array, String name, List<Object> arguments, boolean ends, List<?> answers) {
        List<Object> limited = new ArrayList<>(arguments);
        limited.add(Duration.ZERO);
        if (!ends) {
            assertThatThrownBy(() -> array.call(name, limited.toArray())).isInstanceOf(ShmemTimeoutException.class);
            return;
        }
        for (List<Object> form : List.of(limited, arguments)) {
            Object answer = array.call(name, form.toArray());
            assertThat(answer instanceof Number number ? number.longValue() : answer == null ? "nothing" : answer)
                    .as("%s%s", name, form)
                    .isIn(answers);
        }
    }

    private static boolean holds(Compare cmp, long element, long value) {
        return switch (cmp) {
            case EQ -> element == value;
            case NE -> element != value;
            case GT -> element > value;
            case GE -> element >= value;
            case LT -> element < value;
            case LE -> element <= value;
        };
    }
}
