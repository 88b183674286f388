package org.jshmem.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Map;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.monitoring.profile.PhaseProfile;
import org.jshmem.monitoring.profile.TeamName;
import org.jshmem.monitoring.profile.WaitKind;
import org.jshmem.spml.SpmlJob;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CallObserverTest {
    private static final MonitoredTeam WORLD = new MonitoredTeam(TeamName.WORLD, new int[] {0}, 0);

    @ParameterizedTest
    @ValueSource(strings = {"0", "1"})
    void timedCallsAllocateNothing(String trace, @TempDir Path folder) {
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        SpmlJob.run(1, Map.of("monitoring_filename", folder + "/run", "monitoring_trace", trace), spml -> {
            CallObserver observer = new CallObserver(spml);
            // First uses allocate, and so does a histogram that meets a longer time than any before.
            long least = Long.MAX_VALUE;
            for (int round = 0; round < 50; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                observer.collective(WORLD, CollectiveCall.REDUCE, 8, -1).close();
                observer.waiting(WaitKind.LOCK).close();
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }

            assertThat(least).isZero();
            assertThat(observer.recorder()
                            .phase(PhaseProfile.FIRST)
                            .waitsIn(WaitKind.LOCK)
                            .count())
                    .isEqualTo(50);
        });
    }

    @Test
    void aTimedCallKeepsNothingOfTheOneAroundItOrBeforeIt() {
        SpmlJob.run(1, Map.of("monitoring_enable", "1"), spml -> {
            CallObserver observer = new CallObserver(spml);
            try (TimedCall _ = observer.collective(WORLD, CollectiveCall.BARRIER, 0, -1)) {
                observer.waiting(WaitKind.QUIET).close();
            }
            observer.collective(WORLD, CollectiveCall.REDUCE, 8, -1).close();
            observer.waiting(WaitKind.WAIT_UNTIL).close();
            observer.recorder().setPaused(true);
            observer.waiting(WaitKind.LOCK).close();

            assertThat(observer.recorder().phase(PhaseProfile.FIRST).waits())
                    .containsOnlyKeys(WaitKind.BARRIER, WaitKind.QUIET, WaitKind.COLLECTIVE, WaitKind.WAIT_UNTIL)
                    .allSatisfy((_, times) -> assertThat(times.count()).isOne());
        });
    }
}
