package org.jshmem.tests.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.Shmem;
import org.jshmem.SymmetricIntArray;
import org.jshmem.SymmetricLongArray;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;

class AlltoallvTest {
    @Everywhere
    void blocksOfAnyLengthsArrivePackedInPeOrder(Shmem shmem) {
        int pes = shmem.nPes();
        Team team = shmem.world().split(0, -shmem.myPe());
        int me = team.myPe();
        SymmetricIntArray source = shmem.mallocInt(40_000L * pes);
        SymmetricIntArray dest = shmem.mallocInt(40_000L * pes + 1);
        Random random = new Random(18);
        for (int limit : new int[] {1, 2, 7, 3000, 40_000}) {
            long[][] counts = new long[pes][];
            Arrays.setAll(
                    counts,
                    _ -> random.longs(pes, -limit / 3, limit)
                            .map(n -> Math.max(n, 0))
                            .toArray());
            int[] sent =
                    IntStream.range(0, pes).flatMap(to -> block(me, to, counts)).toArray();
            int[] expected = IntStream.range(0, pes)
                    .flatMap(from -> block(from, me, counts))
                    .toArray();
            source.put(0, sent, 0, sent.length, shmem.myPe());
            shmem.quiet();
            dest.setLocal(expected.length, -1);

            long[] received = team.alltoallv(dest, source, counts[me]);

            assertThat(received)
                    .isEqualTo(Arrays.stream(counts).mapToLong(row -> row[me]).toArray());
            assertThat(dest.slice(0, expected.length).localSegment().toArray(ValueLayout.JAVA_INT))
                    .isEqualTo(expected);
            assertThat(dest.getLocal(expected.length)).isEqualTo(-1);
        }
        dest.free();
        source.free();
        team.destroy();
    }

    @ShmemTest(pes = 3)
    void aDestThatWillNotDoOnOnePeIsRefusedOnAll(Shmem shmem) {
        Team world = shmem.world();
        SymmetricLongArray source = shmem.mallocLong(20);
        SymmetricLongArray dest = shmem.mallocLong(10);
        source.setLocal(0, 7);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> world.alltoallv(dest, source, new long[] {4, 5, 1}))
                .withMessage("dest is too short: PE 1 needs 15 elements, and its dest has length 10");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> world.alltoallv(source, source, new long[] {0, 0, 1}))
                .withMessageContaining("overlap on PE 2");
        assertThat(dest.getLocal(0)).isZero();
        assertThat(world.alltoallv(dest, source, new long[] {1, 1, 1})).containsExactly(1, 1, 1);
    }

    @ShmemTest(pes = 2, spml = "shm")
    void wrongCountsAndOtherCallsAreRefused(Shmem shmem) {
        Team world = shmem.world();
        SymmetricLongArray source = shmem.mallocLong(4);
        SymmetricLongArray dest = shmem.mallocLong(4);
        assertThatThrownBy(() -> world.alltoallv(dest, source, new long[1])).hasMessageContaining("each of 2 PEs");
        assertThatThrownBy(() -> world.alltoallv(dest, source, new long[] {2, -1}))
                .hasMessageContaining("counts[1] is -1");
        for (long count : new long[] {3, Long.MAX_VALUE}) {
            assertThatThrownBy(() -> world.alltoallv(dest, source, new long[] {count, count}))
                    .hasMessageContaining("source");
        }
        assertThatThrownBy(shmem.myPe() == 0 ? world::barrier : () -> world.alltoallv(dest, source, new long[2]))
                .isInstanceOf(CollectiveMismatchException.class)
                .hasMessageContaining("PE 1 calls alltoallv(dest long[]");
    }

    private static IntStream block(int from, int to, long[][] counts) {
        return IntStream.range(0, (int) counts[from][to]).map(i -> i * 100 + from * 10 + to);
    }
}
