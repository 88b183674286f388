package org.jshmem.collectives.kernels;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Random;
import org.jshmem.collectives.ElementType;
import org.jshmem.collectives.ReduceOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SegmentSumTest {
    private static final int BYTES = 2 * SegmentSum.PIECE_BYTES + 40;

    @ParameterizedTest
    @EnumSource(ElementType.class)
    void theVectorPathGivesThePlainOnesBits(ElementType type) {
        // With the exponent's top bit clear no value is a NaN, whose payload may differ.
        int[] words = new Random(1).ints(BYTES).map(word -> word & ~(1 << 30)).toArray();
        CurrentReduction plain = new CurrentReduction(Long.MAX_VALUE);
        CurrentReduction vector = new CurrentReduction(0);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment expected = arena.allocate(4L * BYTES, 8).copyFrom(MemorySegment.ofArray(words));
            MemorySegment actual = arena.allocate(4L * BYTES, 8).copyFrom(expected);
            plain.select(type, ReduceOperator.SUM);
            vector.select(type, ReduceOperator.SUM);
            assertNotNull(vector.vectorSum(BYTES));
            for (long into : new long[] {2 * BYTES + 8, 0, BYTES}) {
                plain.combine(expected, into, 0, BYTES, BYTES, false);
                vector.combine(actual, into, 0, BYTES, BYTES, false);
                assertEquals(-1, expected.mismatch(actual));
            }
        }
    }
}
