package org.jshmem.monitoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.monitoring.profile.EarlyEnd;
import org.jshmem.monitoring.profile.ProfileReader;
import org.jshmem.monitoring.profile.TeamName;
import org.jshmem.monitoring.profile.WaitKind;
import org.jshmem.spml.SpmlJob;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EarlyEndTest {
    private static final MonitoredTeam WORLD = new MonitoredTeam(TeamName.WORLD, new int[] {0}, 0);
    private static final String REASON = "time\tis up";

    @TempDir
    Path folder;

    /** The program is given what ends its job. */
    private EarlyEnd recordedBy(BiConsumer<CallObserver, Runnable> program) {
        assertThatThrownBy(() -> SpmlJob.run(1, Map.of("monitoring_filename", folder + "/run"), spml -> {
                    program.accept(
                            new CallObserver(spml),
                            () -> spml.environment().job().end(JobEnding.failure(-1, REASON, "")));
                    throw spml.environment().job().ending().toFault();
                }))
                .hasMessage(REASON);
        return ProfileReader.read(folder.resolve("run.0.jprof")).profile().earlyEnd();
    }

    @Test
    void namesTheInnermostCallThatWasCutShortAndThoseAroundIt() {
        EarlyEnd end = recordedBy((observer, endJob) -> {
            try (TimedCall _ = observer.collective(WORLD, CollectiveCall.DRAIN, 0, -1)) {
                try (TimedCall _ = observer.waiting(WaitKind.MAILBOX)) {
                    long start = System.nanoTime();
                    while (System.nanoTime() == start) {
                        Thread.onSpinWait();
                    }
                    endJob.run();
                }
            }
        });

        assertThat(end).isEqualTo(new EarlyEnd(REASON, false, "send", "world", end.nanos(), false, List.of("drain")));
        assertThat(end.nanos()).isPositive();
    }

    @Test
    void namesNoCallFromBeforeOrAfterTheEnd() {
        assertThat(recordedBy((observer, endJob) -> {
                    observer.waiting(WaitKind.LOCK).close();
                    endJob.run();
                    observer.waiting(WaitKind.QUIET).close();
                }))
                .isEqualTo(new EarlyEnd(REASON, false, "", "", 0));
    }

    @Test
    void claimsNothingDuringAPause() {
        assertThat(recordedBy((observer, endJob) -> {
                    observer.recorder().setPaused(true);
                    endJob.run();
                }))
                .isNull();
    }
}
