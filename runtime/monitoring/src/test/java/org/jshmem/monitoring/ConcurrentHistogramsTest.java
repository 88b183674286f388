package org.jshmem.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Phaser;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.jshmem.monitoring.profile.PowerOfTwoHistogram;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConcurrentHistogramsTest {
    @Property(tries = 200, seed = "7")
    void keepsEachBucketsCountAndSum(@ForAll List<@LongRange(max = 1L << 50) Long> values) {
        ConcurrentHistograms histograms = new ConcurrentHistograms(2);
        values.forEach(value -> histograms.add(1, value));

        PowerOfTwoHistogram read = histograms.read(1);
        for (int k = 0; k < 52; k++) {
            long low = k == 0 ? 0 : 1L << (k - 1);
            long high = (1L << k) - 1;
            List<Long> within =
                    values.stream().filter(v -> v >= low && v <= high).toList();
            assertThat(read.count(k)).isEqualTo(within.size());
            assertThat(read.sum(k)).isEqualTo(within.stream().mapToLong(v -> v).sum());
        }
        assertThat(histograms.read(0).isEmpty()).isTrue();
    }

    /** With more live threads than stripes, some must share; in later rounds, new threads take over dead ones' stripes. */
    @ParameterizedTest
    @CsvSource({"false, 4, 200000", "false, 160, 5000", "true, 2000, 400"})
    void isExactFromAnyNumberOfThreads(boolean virtual, int threads, int adds) throws InterruptedException {
        ConcurrentHistograms histograms = new ConcurrentHistograms(1);
        int rounds = 3;
        for (int round = 0; round < rounds; round++) {
            Phaser allAlive = new Phaser(threads);
            List<Thread> started = new ArrayList<>();
            for (int i = 0; i < threads; i++) {
                started.add((virtual ? Thread.ofVirtual() : Thread.ofPlatform()).start(() -> {
                    histograms.add(0, 0);
                    allAlive.arriveAndAwaitAdvance();
                    for (int add = 0; add < adds; add++) {
                        if (add % 2 == 0) {
                            histograms.addWidth(0, 8);
                        } else {
                            histograms.add(0, 1000);
                        }
                    }
                    allAlive.arriveAndAwaitAdvance();
                }));
            }
            for (Thread thread : started) {
                thread.join();
            }
        }

        long each = (long) rounds * threads * adds / 2;
        assertThat(histograms.read(0))
                .isEqualTo(PowerOfTwoHistogram.of((long) rounds * threads, 0)
                        .plus(PowerOfTwoHistogram.of(each, 8))
                        .plus(PowerOfTwoHistogram.of(each, 1000)));
    }

    @Test
    void holdsTheLargestValue() {
        ConcurrentHistograms histograms = new ConcurrentHistograms(1);
        histograms.add(0, Long.MAX_VALUE);

        assertThat(histograms.read(0).sum(63)).isEqualTo(Long.MAX_VALUE);
    }
}
