package org.jshmem.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jshmem.collectives.CallListener;
import org.jshmem.collectives.CallScope;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.monitoring.profile.PhaseProfile;
import org.jshmem.monitoring.profile.TeamName;
import org.jshmem.monitoring.profile.TeamTotal;
import org.jshmem.monitoring.profile.WaitKind;
import org.jshmem.monitoring.profile.WorkKind;
import org.jshmem.monitoring.profile.WorkTotal;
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
            CallListener listener = observer.listenerFor(WORLD);
            Supplier<String> outcome = () -> "compiled";
            // First uses allocate, and so does a histogram that meets a longer time than any before.
            long least = Long.MAX_VALUE;
            for (int round = 0; round < 50; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                observer.collective(WORLD, CollectiveCall.REDUCE, 8, -1).close();
                observer.waiting(WaitKind.LOCK).close();
                Runnable endLoop = observer.loop("the loop", 5, outcome);
                try (CallScope _ = listener.beginNamed("PointLoop.forEach")) {
                    listener.beginHaloWait().close();
                }
                endLoop.run();
                try (TimedCall handler = observer.handler("the handler")) {
                    handler.handled(0, 3, 24);
                }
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
    void aHandlerAndTheWorkBetweenStepsAreNoPartOfADrainsWait() {
        SpmlJob.run(2, Map.of("monitoring_enable", "1"), spml -> {
            CallObserver observer = new CallObserver(spml);
            CallListener listener = observer.listenerFor(new MonitoredTeam(TeamName.WORLD, new int[] {0, 1}, 0));
            try (CallScope _ = listener.begin(CollectiveCall.DRAIN, 0, -1)) {
                pass(2);
                try (CallScope _ = listener.beginInnerStep()) {
                    pass(3);
                    try (TimedCall handler = observer.handler("the handler")) {
                        pass(5);
                        handler.handled(1, 3, 100);
                    }
                }
            }

            PhaseProfile phase = observer.recorder().phase(PhaseProfile.FIRST);
            TeamTotal drain = phase.teams().getFirst();
            WorkTotal handler = phase.work().getFirst();
            assertThat(drain.split().ownNanos()).isGreaterThanOrEqualTo(2_000_000);
            assertThat(drain.split().waitNanos())
                    .isGreaterThanOrEqualTo(3_000_000)
                    .isEqualTo(phase.waitsIn(WaitKind.COLLECTIVE).sum());
            assertThat(handler.nanos()).isGreaterThanOrEqualTo(5_000_000);
            assertThat(drain.nanos())
                    .isEqualTo(drain.split().ownNanos() + drain.split().waitNanos() + handler.nanos());
            assertThat(phase.flows())
                    .singleElement()
                    .satisfies(flow -> assertThat(
                                    List.of(flow.sizes().count(), flow.sizes().sum()))
                            .containsExactly(3L, 100L));
        });
    }

    @Test
    void loopsBeyondTheLimitCountTogether() {
        WorkCounters counters = new WorkCounters();
        for (int n = 0; n < WorkCounters.MAX_NAMES + 5; n++) {
            counters.add(WorkKind.LOOP, "loop " + n, () -> "compiled", 2, 3);
        }

        assertThat(counters.read())
                .hasSize(WorkCounters.MAX_NAMES + 1)
                .contains(new WorkTotal(WorkKind.LOOP, "other loops", 10, 15, ""));
    }

    private static void pass(long millis) {
        for (long start = System.nanoTime(); System.nanoTime() - start < millis * 1_000_000; ) {
            Thread.onSpinWait();
        }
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
