package org.jshmem.bootstrap.hub;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.bootstrap.job.JobEnding;
import org.junit.jupiter.api.Test;

class FirstCauseChoiceTest {
    private static final Duration LONG = Duration.ofHours(1);
    private static final JobEnding HEARSAY = JobEnding.failure(2, "lost the connection to PE 2", "");
    private static final JobEnding KILLED = JobEnding.failure(2, "PE 2 was killed", "");
    private static final JobEnding ECHO = JobEnding.failure(0, "PE 0 threw PeerFailedException", "");

    private final List<JobEnding> announced = new ArrayList<>();
    private final FirstCause firstCause = new FirstCause(announced::add);

    @Test
    void theRealCauseReplacesHearsayAndEchoesDoNot() {
        firstCause.suspect(HEARSAY, LONG);
        firstCause.conclude(ECHO);
        firstCause.replaceSuspicion(ECHO, Duration.ZERO);
        firstCause.tick();
        assertThat(announced).isEmpty();
        firstCause.conclude(KILLED);
        firstCause.conclude(ECHO);
        assertThat(announced).containsExactly(KILLED);
    }

    @Test
    void theHubsOwnEvidenceReplacesHearsay() {
        firstCause.suspect(HEARSAY, LONG);
        firstCause.replaceSuspicion(KILLED, Duration.ZERO);
        firstCause.tick();
        assertThat(announced).containsExactly(KILLED);
    }

    @Test
    void hearsayStandsWhenNothingBetterComes() {
        firstCause.suspect(HEARSAY, Duration.ZERO);
        firstCause.tick();
        firstCause.conclude(KILLED);
        assertThat(announced).containsExactly(HEARSAY);
    }
}
