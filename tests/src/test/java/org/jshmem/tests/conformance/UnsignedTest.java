package org.jshmem.tests.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jshmem.tests.conformance.Pes.next;

import java.time.Duration;
import java.util.BitSet;
import org.jshmem.Compare;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.Team;

class UnsignedTest {
    @Everywhere
    void waitsAndTestsOrderAViewsElementsAsUnsigned(Shmem shmem) {
        for (TestedType type : TestedType.WAITABLE) {
            Typed grown = type.malloc(shmem, 1).derive("unsigned").derive("realloc", 4);
            Typed array = grown.derive("slice", 1, 3).derive("with", shmem.defaultContext());
            array.call("put", 0, type.array(5, 0), next(shmem));
            shmem.fence();
            array.call("put", 2, -2, next(shmem));
            assertThat(array.number("waitUntil", 2, Compare.GT, 5)).isEqualTo(-2);
            assertThat(array.number("waitUntil", 2, Compare.GE, 5, Duration.ZERO))
                    .isEqualTo(-2);
            assertThat(array.call("test", 0, Compare.LT, -1)).isEqualTo(true);
            assertThat(array.call("testAll", Compare.LE, type.array(-1, 0, -2))).isEqualTo(true);
            assertThat(array.number("waitUntilAny", Compare.GT, 5)).isEqualTo(2);
            assertThat(array.call("testSome", Compare.LT, 6)).isEqualTo(BitSet.valueOf(new long[] {0b011}));
            long largest = -1L >>> (64 - 8 * type.bytes);
            assertThatThrownBy(() -> array.call("waitUntil", 2, Compare.GE, -1, Duration.ZERO))
                    .hasMessageContaining(
                            "GE %s (it is %s)", Long.toUnsignedString(largest), Long.toUnsignedString(largest - 1));
        }
    }

    /** PE 0 gives 3, and each other PE the negative of its number, so PE 1's is the largest. */
    @Everywhere
    void minimumAndMaximumOfViewsAndValuesAreUnsigned(Shmem shmem) {
        Team world = shmem.world();
        int me = shmem.myPe();
        long mine = me == 0 ? 3 : -me;
        long largest = shmem.nPes() == 1 ? 3 : -1;
        for (TestedType type : TestedType.INTEGERS) {
            Typed signed = type.malloc(shmem, 2).set(mine, mine);
            var source = signed.derive("unsigned").of();
            Typed dest = type.malloc(shmem, 2).derive("unsigned");
            world.reduce(ReduceOp.MAX, dest.of(), source, 2);
            assertThat(dest.local()).containsOnly(largest);
            world.reduce(ReduceOp.MIN, dest.of(), source, 2);
            assertThat(dest.local()).containsOnly(3);
            world.exscan(ReduceOp.MIN, dest.of(), source, 2);
            assertThat(dest.local()).containsOnly(me == 0 ? -1 : 3);
            world.exscan(ReduceOp.MAX, dest.of(), source, 2);
            assertThat(dest.local()).containsOnly(me == 0 ? 0 : me == 1 ? 3 : -1);
            world.reduce(ReduceOp.SUM, dest.of(), signed.of(), 2);
            assertThat(dest.local()).containsOnly(world.reduceUnsigned(ReduceOp.SUM, mine));
            world.reduce(ReduceOp.MAX, signed.of(), signed.of(), 2);
            assertThat(signed.local()).containsOnly(3);
        }
        assertThat(world.reduceUnsigned(ReduceOp.MAX, mine)).isEqualTo(largest);
        long[] values = {mine, ~mine};
        world.reduceUnsigned(ReduceOp.MIN, values);
        assertThat(values).containsExactly(3, ~largest);
    }
}
