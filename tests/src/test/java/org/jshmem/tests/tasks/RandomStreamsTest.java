package org.jshmem.tests.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.LongFunction;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jshmem.RandomStreams;
import org.junit.jupiter.api.Test;

class RandomStreamsTest {
    @Test
    void theNumbersNeverChange() {
        RandomGenerator stream = RandomStreams.of(42).stream(7);
        assertThat(stream.longs(3)).containsExactly(0x6e1aa6bd4962989eL, 0x6cbecd57faae2bdeL, 0x6bb7272c59bb51ddL);
        assertThat(stream.nextDouble()).isEqualTo(0.5115861093308265);
        assertThat(RandomStreams.of(0).stream().nextLong()).isEqualTo(0x9d35b2f98c939953L);
        assertThat(RandomStreams.of(-1).stream(Long.MIN_VALUE, 0, 3).nextLong()).isEqualTo(0xf7e3d774ce99e501L);
    }

    @Test
    void idsThatDifferOnlyInLengthOrOrderAreOtherStreams() {
        RandomStreams zero = RandomStreams.of(0);
        assertThat(Stream.of(
                                zero.stream(),
                                zero.stream(0),
                                zero.stream(0, 0),
                                zero.stream(1),
                                zero.stream(0, 1),
                                zero.stream(1, 0),
                                RandomStreams.of(1).stream(0),
                                RandomStreams.of(1).stream())
                        .map(RandomGenerator::nextLong))
                .doesNotHaveDuplicates();
    }

    @Test
    void theFirstNumbersOfNeighboursAreUnrelated() {
        assertPairsAreUniform(id -> RandomStreams.of(0).stream(id));
        assertPairsAreUniform(id -> RandomStreams.of(id).stream(0));
        assertPairsAreUniform(id -> RandomStreams.of(0).stream(id << 40, -id));
    }

    /** Chi-squared with 255 degrees of freedom, whose standard deviation is 22.6. */
    private static void assertPairsAreUniform(LongFunction<RandomGenerator> streams) {
        long[] cells = new long[256];
        for (long id = 0; id < 2 * 25_600; id += 2) {
            cells[
                    (int) (16 * (streams.apply(id).nextLong() >>> 60)
                            + (streams.apply(id + 1).nextLong() >>> 60))]++;
        }
        assertThat(LongStream.of(cells)
                        .mapToDouble(n -> (n - 100) * (n - 100) / 100.0)
                        .sum())
                .isBetween(165.0, 345.0);
    }
}
