package org.jshmem.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Map;
import org.jshmem.collectives.Call;
import org.jshmem.monitoring.profile.Phase;
import org.jshmem.monitoring.profile.TeamName;
import org.jshmem.monitoring.profile.Wait;
import org.jshmem.spml.SpmlJob;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WatchTest {
    private static final Roster WORLD = new Roster(TeamName.WORLD, new int[] {0}, 0);

    @ParameterizedTest
    @ValueSource(strings = {"0", "1"})
    void spansAllocateNothing(String trace, @TempDir Path folder) {
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        SpmlJob.run(1, Map.of("monitoring_filename", folder + "/run", "monitoring_trace", trace), spml -> {
            Watch watch = new Watch(spml);
            // First uses allocate, and so does a histogram that meets a longer time than any before.
            long least = Long.MAX_VALUE;
            for (int round = 0; round < 50; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                watch.collective(WORLD, Call.REDUCE, 8, -1).close();
                watch.waiting(Wait.LOCK).close();
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }

            assertThat(least).isZero();
            assertThat(watch.recorder().phase(Phase.FIRST).waitsIn(Wait.LOCK).count())
                    .isEqualTo(50);
        });
    }

    @Test
    void aSpanKeepsNothingOfTheOneAroundItOrBeforeIt() {
        SpmlJob.run(1, Map.of("monitoring_enable", "1"), spml -> {
            Watch watch = new Watch(spml);
            try (Span _ = watch.collective(WORLD, Call.BARRIER, 0, -1)) {
                watch.waiting(Wait.QUIET).close();
            }
            watch.collective(WORLD, Call.REDUCE, 8, -1).close();
            watch.waiting(Wait.WAIT_UNTIL).close();
            watch.recorder().setPaused(true);
            watch.waiting(Wait.LOCK).close();

            assertThat(watch.recorder().phase(Phase.FIRST).waits())
                    .containsOnlyKeys(Wait.BARRIER, Wait.QUIET, Wait.COLLECTIVE, Wait.WAIT_UNTIL)
                    .allSatisfy((_, times) -> assertThat(times.count()).isOne());
        });
    }
}
