package org.jshmem.memheap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class OffsetAllocatorTest {
    private static final int START = 4096;
    private static final int LIMIT = 64 << 10;
    private static final int GRAIN = (int) OffsetAllocator.GRAIN;

    /** The run of free grains with the least aligned room that is enough, or else the top, found the slow way. */
    private static long bestFit(BitSet taken, int grains, int alignment) {
        long best = OffsetAllocator.FULL;
        long least = Long.MAX_VALUE;
        int from = taken.nextClearBit(START / GRAIN);
        for (int to; (to = taken.nextSetBit(from)) >= 0; from = taken.nextClearBit(to)) {
            long offset = Math.ceilDiv(from * GRAIN, alignment) * (long) alignment;
            long room = to - offset / GRAIN;
            if (room >= grains && room < least) {
                best = offset;
                least = room;
            }
        }
        long top = Math.ceilDiv(from * GRAIN, alignment) * (long) alignment;
        return best == OffsetAllocator.FULL && top + (long) grains * GRAIN <= LIMIT ? top : best;
    }

    @Property(seed = "20261225", tries = 200)
    void everyBlockIsTheBestAlignedFitAndFreeingAllLeavesNothing(
            @ForAll @Size(max = 150) List<@IntRange(max = 1 << 20) Integer> steps) {
        OffsetAllocator allocator = new OffsetAllocator(START, LIMIT);
        BitSet taken = new BitSet();
        List<int[]> blocks = new ArrayList<>();
        for (int step : steps) {
            if (step % 3 == 0 && !blocks.isEmpty()) {
                int[] block = blocks.remove(step / 3 % blocks.size());
                allocator.free((long) block[0] * GRAIN);
                taken.clear(block[0], block[1]);
            } else {
                int bytes = step % 5000;
                int alignment = 1 << (step % 13);
                int grains = Math.max(1, Math.ceilDiv(bytes, GRAIN));
                long offset = allocator.allocate(bytes, alignment);
                assertThat(offset).isEqualTo(bestFit(taken, grains, alignment));
                if (offset != OffsetAllocator.FULL) {
                    int first = (int) offset / GRAIN;
                    blocks.add(new int[] {first, first + grains});
                    taken.set(first, first + grains);
                }
            }
            assertThat(allocator.used()).isEqualTo((long) taken.cardinality() * GRAIN);
            assertThat(allocator.top()).isEqualTo(Math.max(START, (long) taken.length() * GRAIN));
        }
        blocks.forEach(block -> allocator.free((long) block[0] * GRAIN));
        assertThat(allocator.allocate(LIMIT - START, 1)).isEqualTo(START);
    }

    /** A search that visited each of the gaps would run for many minutes. */
    @Example
    void gapsThatAreTooSmallOrMisalignedAreSkipped() {
        OffsetAllocator allocator = new OffsetAllocator(0, 1L << 40);
        for (long i = 0; i < 100_000; i++) {
            assertThat(allocator.allocate(8, 256)).isEqualTo(256 * i);
        }
        for (long i = 0; i < 100_000; i++) {
            long top = allocator.top();
            assertThat(allocator.allocate(200, 8)).isEqualTo(top);
        }
        assertThat(allocator.allocate(8, 128)).isEqualTo(128);
    }

    @Example
    void hugeRequestsDoNotWrap() {
        assertThat(new OffsetAllocator(START, LIMIT).allocate(Long.MAX_VALUE, 1))
                .isEqualTo(OffsetAllocator.FULL);
        assertThat(new OffsetAllocator(START, LIMIT).allocate(1, 1L << 62)).isEqualTo(OffsetAllocator.FULL);
    }

    @Example
    void aSecondFreeIsRefused() {
        OffsetAllocator allocator = new OffsetAllocator(START, LIMIT);
        allocator.free(allocator.allocate(8, 8));
        assertThatIllegalStateException().isThrownBy(() -> allocator.free(START));
    }
}
