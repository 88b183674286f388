package org.jshmem.tests.conformance;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.jshmem.tests.conformance.Pes.next;
import static org.jshmem.tests.conformance.Pes.previous;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jshmem.Context;
import org.jshmem.Shmem;
import org.jshmem.SignalOp;
import org.jshmem.SymmetricIntArray;
import org.jshmem.SymmetricLongArray;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;

/** Transfers and collectives whose two sides lie in one array. */
class OverlapTest {
    private static final int LENGTH = 3000;

    private final MemorySegment[] leaked = new MemorySegment[2];

    @Everywhere
    void aSegmentThatOverlapsItsTargetMovesAsByMemmove(Shmem shmem) {
        int n = shmem.nPes();
        SymmetricIntArray array = shmem.mallocInt(LENGTH + 5).slice(5, LENGTH);
        SymmetricLongArray signal = shmem.mallocLong(1);
        MemorySegment own = array.localSegment();
        checkMoves(array, own, signal, shmem.myPe());
        checkMoves(array, MemorySegment.ofBuffer(own.asByteBuffer().duplicate()), signal, shmem.myPe());
        Team reversed = shmem.world().splitStrided(n - 1, -1, n).orElseThrow();
        try (Context context = reversed.createContext()) {
            checkMoves(array.with(context), own, signal, reversed.myPe());
        }
        reversed.destroy();
        shmem.syncAll();
        array.segment(next(shmem)).ifPresent(peer -> checkMoves(array, peer, signal, next(shmem)));
    }

    @Everywhere
    void theSameElementsOfAnotherPeAreNoOverlap(Shmem shmem) {
        SymmetricIntArray array = shmem.mallocInt(3);
        array.setLocal(0, new int[] {shmem.myPe(), 7}, 0, 2);
        shmem.syncAll();
        if (shmem.myPe() == 0) {
            array.put(1, array.localSegment().asSlice(0, 8), next(shmem));
        }
        shmem.barrierAll();
        if (previous(shmem) == 0) {
            assertThat(array.localSegment().toArray(JAVA_INT)).containsExactly(shmem.myPe(), 0, 7);
        }
    }

    @ShmemTest(pes = 2)
    void anotherThreadPesSegmentIsMovedOrRefused(Shmem shmem) {
        SymmetricIntArray array = shmem.mallocInt(LENGTH);
        SymmetricLongArray signal = shmem.mallocLong(1);
        leaked[shmem.myPe()] = array.localSegment();
        shmem.syncAll();
        int pe = next(shmem);
        if (shmem.transport(pe).equals("shm")) {
            checkMoves(array, leaked[pe], signal, pe);
        } else {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> array.put(1, leaked[pe].asSlice(0, 8), pe))
                    .withMessageContainingAll("source", "overlaps");
        }
        shmem.barrierAll();
    }

    @Everywhere
    void theSidesOfAnAlltoallsMayInterleave(Shmem shmem) {
        int count = 3;
        int total = count * shmem.nPes();
        // The first element and the stride of dest, and then of source.
        for (int[] c : new int[][] {{1, 2, 0, 2}, {0, 2, 1, 2}, {1, 4, 0, 2}, {0, 3, 2, 6}}) {
            for (TestedType type : List.of(TestedType.BYTE, TestedType.DOUBLE)) {
                long[] expected =
                        LongStream.generate(() -> -1).limit(6L * total).toArray();
                IntStream.range(0, total).forEach(i -> expected[c[2] + i * c[3]] = 10L * shmem.myPe() + i);
                Typed array = type.malloc(shmem, expected.length).set(expected);
                Typed dest = array.derive("slice", c[0], expected.length - c[0]);
                Typed source = array.derive("slice", c[2], expected.length - c[2]);
                shmem.world().alltoalls(dest.of(), source.of(), c[1], c[3], count);
                for (int i = 0; i < total; i++) {
                    expected[c[0] + i * c[1]] = 10L * (i / count) + (long) count * shmem.myPe() + i % count;
                }
                assertThat(array.local()).isEqualTo(expected);
            }
        }
    }

    /** Shifts a PE's elements both ways with every call that takes a segment, which shows those same elements. */
    private static void checkMoves(SymmetricIntArray array, MemorySegment all, SymmetricLongArray signal, int pe) {
        for (int call = 0; call < 6; call++) {
            for (int[] move : new int[][] {
                {0, 1, 4}, {1, 0, 4}, {0, 1, 2999}, {1, 0, 2999}, {0, 900, 2000}, {900, 0, 2000}, {7, 7, 90}
            }) {
                int from = move[0];
                int to = move[1];
                int[] expected = IntStream.range(0, LENGTH).toArray();
                all.copyFrom(MemorySegment.ofArray(expected));
                MemorySegment source = all.asSlice(4L * from, 4L * move[2]);
                MemorySegment dest = all.asSlice(4L * to, 4L * move[2]);
                switch (call) {
                    case 0 -> array.put(to, source, pe);
                    case 1 -> array.putNbi(to, source.asReadOnly(), pe);
                    case 2 -> array.putSignal(to, source, signal, 0, 1, SignalOp.ADD, pe);
                    case 3 -> array.putSignalNbi(to, source, signal, 0, 1, SignalOp.SET, pe);
                    case 4 -> array.getInto(from, dest, pe);
                    default -> array.getIntoNbi(from, dest, pe);
                }
                System.arraycopy(expected, from, expected, to, move[2]);
                assertThat(all.mismatch(MemorySegment.ofArray(expected)))
                        .as("call %d from %d to %d", call, from, to)
                        .isEqualTo(-1);
            }
        }
    }
}
