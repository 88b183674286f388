package org.jshmem.spml;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The clock is the test's own. */
class YieldStatisticsTest {
    private static final long MILLI = 1_000_000;

    private final YieldStatistics record = new YieldStatistics();
    private long now;

    @Test
    void besideABusyNeighbourThePausesDoubleUpToALimit() {
        assertThat(LongStream.generate(this::pauseAfterSlowYield).limit(9))
                .containsExactly(2L, 4L, 8L, 16L, 32L, 64L, 128L, 200L, 200L);
    }

    @Test
    void aHiccupAmongQuickYieldsCausesNoPause() {
        for (int hiccup = 0; hiccup < 10; hiccup++) {
            yieldFor(5_000, 1000);
            assertThat(pauseAfterSlowYield()).isZero();
        }
    }

    @Test
    void aLongQuietTimeDoesNotHideANewNeighbour() {
        yieldFor(5_000, 1_000_000);
        assertThat(LongStream.generate(this::pauseAfterSlowYield).limit(6)).containsExactly(0L, 0L, 0L, 0L, 2L, 4L);
    }

    @Test
    void onlyAYieldThatRanAnotherThreadBrieflyMeansASharedCpu() {
        yieldFor(5_000, 1);
        assertThat(record.isSharingCpu()).isTrue();
        yieldFor(500, 1);
        assertThat(record.isSharingCpu()).isFalse();
        yieldFor(3 * MILLI, 1);
        assertThat(record.isSharingCpu()).isFalse();
    }

    private void yieldFor(long nanos, int times) {
        for (int i = 0; i < times; i++) {
            record.note(now, now + nanos);
            now += nanos;
        }
    }

    private long pauseAfterSlowYield() {
        yieldFor(3 * MILLI, 1);
        long millis = 0;
        for (; !record.favoursYielding(now); now += MILLI) {
            millis++;
        }
        return millis;
    }
}
