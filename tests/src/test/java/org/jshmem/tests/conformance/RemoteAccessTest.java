package org.jshmem.tests.conformance;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.tests.conformance.Pes.next;
import static org.jshmem.tests.conformance.Pes.previous;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.jshmem.Compare;
import org.jshmem.Shmem;
import org.jshmem.SignalOp;
import org.jshmem.SymmetricByteArray;
import org.jshmem.SymmetricLongArray;
import org.jshmem.junit.ShmemTest;

/** Puts and gets in all their forms. Each PE writes to the next, whose array shows exactly what was touched. */
class RemoteAccessTest {
    @Everywhere
    void scalarsKeepTheirSignAndTheirNeighbours(Shmem shmem) {
        for (TestedType type : TestedType.ALL) {
            Typed array = type.malloc(shmem, 4);
            array.call("put", 1, -1 - shmem.myPe(), next(shmem));
            array.call("setLocal", 3, 9);
            shmem.barrierAll();
            assertThat(array.local()).as("%s", type).containsExactly(0, -1 - previous(shmem), 0, 9);
            assertThat(array.number("getLocal", 1)).isEqualTo(-1 - previous(shmem));
            assertThat(array.number("get", 1, next(shmem))).isEqualTo(-1 - shmem.myPe());
        }
    }

    @Everywhere
    void contiguousPutsAndGets(Shmem shmem) {
        long me = shmem.myPe();
        long p = previous(shmem);
        int to = next(shmem);
        for (TestedType type : TestedType.ALL) {
            Typed source = type.malloc(shmem, 3).set(-5, me, 7);
            for (String nbi : List.of("", "Nbi")) {
                Typed array = type.malloc(shmem, 12);
                array.call("put" + nbi, 1, type.array(1, 2, me, 4), 1, 2, to);
                array.call("put" + nbi, 4, source, 1, 2, to);
                array.call("put" + nbi, 7, type.array(me, -3), to);
                array.call("put" + nbi, 10, source.array().localSegment().asSlice(0, 2L * type.bytes), to);
                shmem.barrierAll();
                assertThat(array.local()).as("%s", type).containsExactly(0, 2, p, 0, p, 7, 0, p, -3, 0, -5, p);

                Object part = type.array(9, 9, 9, 9);
                Object whole = type.array(9, 9);
                Typed dest = type.malloc(shmem, 6);
                array.call("getInto" + nbi, 1, part, 1, 2, to);
                array.call("getInto" + nbi, 7, whole, to);
                array.call("getInto" + nbi, 4, dest, 1, 2, to);
                array.call("getInto" + nbi, 10, dest.array().localSegment().asSlice(4L * type.bytes), to);
                if (!nbi.isEmpty()) {
                    shmem.peQuiet(to);
                }
                assertThat(TestedType.longs(part)).containsExactly(9, 2, me, 9);
                assertThat(TestedType.longs(whole)).containsExactly(me, -3);
                assertThat(dest.local()).containsExactly(0, me, 7, 0, -5, me);
            }
        }
    }

    @Everywhere
    void stridedPutsAndGets(Shmem shmem) {
        int to = next(shmem);
        long[] oneToTen = LongStream.rangeClosed(1, 10).toArray();
        for (TestedType type : TestedType.ALL) {
            for (Object source :
                    List.of(type.array(oneToTen), type.malloc(shmem, 10).set(oneToTen))) {
                Typed array = type.malloc(shmem, 15);
                array.call("iput", 0, 1, source, 0, 2, 5, to);
                array.call("iput", 6, 2, source, 8, 1, 2, to);
                array.call("ibput", 10, 3, source, 1, 4, 2, 2, to);
                shmem.barrierAll();
                assertThat(array.local()).as("%s", type).containsExactly(1, 3, 5, 7, 9, 0, 9, 0, 10, 0, 2, 3, 0, 6, 7);

                Object dest = source instanceof Typed ? type.malloc(shmem, 12) : type.array(new long[12]);
                array.call("igetInto", 0, 2, dest, 1, 3, 2, to);
                array.call("ibgetInto", 10, 3, dest, 6, 4, 2, 2, to);
                assertThat(Typed.contents(dest)).containsExactly(0, 1, 0, 0, 5, 0, 2, 3, 0, 0, 6, 7);
            }
        }
    }

    @Everywhere
    void nothingMovesWhenTheCountIsZero(Shmem shmem) {
        for (TestedType type : TestedType.ALL) {
            Typed array = type.malloc(shmem, 1).set(5);
            for (String name : List.of("put", "putNbi", "getInto", "getIntoNbi")) {
                array.call(name, 1, type.array(), 0, 0, next(shmem));
                array.call(name, 0, MemorySegment.NULL, next(shmem));
            }
            array.call("iput", 1, 3, type.array(), 0, 2, 0, next(shmem));
            array.call("igetInto", 1, 3, type.array(), 0, 2, 0, next(shmem));
            array.call("ibput", 0, 3, type.array(), 0, 2, 0, Long.MAX_VALUE, next(shmem));
            array.call("ibgetInto", 0, 3, type.array(), 0, 2, 2, 0, next(shmem));
            shmem.barrierAll();
            assertThat(array.local()).containsExactly(5);
        }
    }

    @Everywhere
    void aSignalProvesThatItsDataHasArrived(Shmem shmem) {
        for (TestedType type : TestedType.ALL) {
            Typed array = type.malloc(shmem, 8);
            Typed source = type.malloc(shmem, 3).set(0, shmem.myPe(), 6);
            SymmetricLongArray signals = shmem.mallocLong(2);
            signals.setLocal(1, 77);
            shmem.syncAll();
            int to = next(shmem);
            array.call("putSignal", 0, type.array(0, 1, 2), 1, 2, signals, 1, -1, SignalOp.SET, to);
            signals.waitUntil(1, Compare.EQ, -1);
            assertThat(array.local()).startsWith(1, 2);
            array.call("putSignal", 2, source, 1, 2, signals, 0, 1, SignalOp.ADD, to);
            array.call("putSignalNbi", 4, type.array(0, 3, 4), 1, 2, signals, 0, 2, SignalOp.ADD, to);
            array.call("putSignalNbi", 6, source, 1, 2, signals, 0, 4, SignalOp.ADD, to);
            array.call("putSignal", 0, type.array(), 0, 0, signals, 0, 8, SignalOp.ADD, to);
            signals.waitUntil(0, Compare.EQ, 15);
            assertThat(array.local()).containsExactly(1, 2, previous(shmem), 6, 3, 4, previous(shmem), 6);
            shmem.syncAll();
            MemorySegment segment = source.array().localSegment();
            array.call("putSignal", 0, segment, signals, 1, 20, SignalOp.SET, to);
            array.call("putSignalNbi", 5, segment, signals, 0, 16, SignalOp.ADD, to);
            signals.waitUntilAll(Compare.EQ, new long[] {31, 20});
            assertThat(array.local()).containsExactly(0, previous(shmem), 6, 6, 3, 0, previous(shmem), 6);
        }
    }

    @Everywhere
    void signalsFromOneToAllAndFromAllToAllNeedNoQuiet(Shmem shmem) {
        SymmetricLongArray data = shmem.mallocLong(2);
        SymmetricLongArray signals = shmem.mallocLong(3);
        for (int pe = 0; pe < shmem.nPes(); pe++) {
            if (shmem.myPe() == 0) {
                data.putSignalNbi(0, new long[] {42}, 0, 1, signals, 0, 1, SignalOp.SET, pe);
                data.putNbi(1, new long[] {43}, pe);
                shmem.fence();
                signals.atomicSet(1, 1, pe);
            }
            signals.atomicAdd(2, 1, pe);
        }
        signals.waitUntil(0, Compare.EQ, 1);
        assertThat(data.getLocal(0)).isEqualTo(42);
        signals.waitUntil(1, Compare.EQ, 1);
        assertThat(data.getLocal(1)).isEqualTo(43);
        signals.waitUntil(2, Compare.EQ, shmem.nPes());
        assertThat(signals.waitUntil(2, Compare.LT, shmem.nPes() + 1)).isEqualTo(shmem.nPes());
    }

    @Everywhere
    void transfersLargerThanAnyBufferArriveWhole(Shmem shmem) {
        int length = (1 << 20) + 3;
        SymmetricByteArray array = shmem.mallocByte(length + 1);
        byte[] source = noise(shmem.myPe(), length);
        array.put(1, source, next(shmem));
        Arrays.fill(source, (byte) 0);
        shmem.barrierAll();
        assertThat(array.localSegment().asSlice(1).toArray(JAVA_BYTE)).isEqualTo(noise(previous(shmem), length));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment confined = arena.allocate(length);
            array.getIntoNbi(1, confined, next(shmem));
            array.getIntoNbi(1, source, next(shmem));
            shmem.quiet();
            assertThat(confined.toArray(JAVA_BYTE)).isEqualTo(source).isEqualTo(noise(shmem.myPe(), length));
        }
    }

    @ShmemTest(pes = 2)
    void aSourceThatIsDroppedAndCollectedStillArrives(Shmem shmem) {
        SymmetricByteArray array = shmem.mallocByte(4 << 20);
        array.putNbi(0, Arena.ofAuto().allocateFrom(JAVA_BYTE, noise(1, 4 << 20)), next(shmem));
        System.gc();
        shmem.barrierAll();
        assertThat(array.localSegment().toArray(JAVA_BYTE)).isEqualTo(noise(1, 4 << 20));
    }

    @ShmemTest(pes = 2)
    void segmentsMayLieInAnyJavaArrayAtAnyAlignment(Shmem shmem) {
        SymmetricLongArray array = shmem.mallocLong(40_000);
        for (int count : new int[] {1, 3, 40_000}) {
            MemorySegment source =
                    MemorySegment.ofArray(noise(count, 8 * count + 1)).asSlice(1);
            MemorySegment dest = MemorySegment.ofArray(new int[2 * count + 1]).asSlice(3, 8L * count);
            array.put(0, source.asReadOnly(), next(shmem));
            shmem.quiet();
            array.getInto(0, dest, next(shmem));
            assertThat(dest.mismatch(source)).isEqualTo(-1);
        }
    }

    private static byte[] noise(long seed, int length) {
        byte[] bytes = new byte[length];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }
}
