package org.jshmem.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class VerdictTest {
    private static final Duration LONG = Duration.ofHours(1);
    private static final Ending HEARSAY = Ending.failure(2, "lost the connection to PE 2", "");
    private static final Ending KILLED = Ending.failure(2, "PE 2 was killed", "");
    private static final Ending ECHO = Ending.failure(0, "PE 0 threw PeerFailedException", "");

    private final List<Ending> announced = new ArrayList<>();
    private final Verdict verdict = new Verdict(announced::add);

    @Test
    void theRealCauseReplacesHearsayAndEchoesDoNot() {
        verdict.suspect(HEARSAY, LONG);
        verdict.conclude(ECHO);
        verdict.witness(ECHO, Duration.ZERO);
        verdict.tick();
        assertThat(announced).isEmpty();
        verdict.conclude(KILLED);
        verdict.conclude(ECHO);
        assertThat(announced).containsExactly(KILLED);
    }

    @Test
    void theHubsOwnEvidenceReplacesHearsay() {
        verdict.suspect(HEARSAY, LONG);
        verdict.witness(KILLED, Duration.ZERO);
        verdict.tick();
        assertThat(announced).containsExactly(KILLED);
    }

    @Test
    void hearsayStandsWhenNothingBetterComes() {
        verdict.suspect(HEARSAY, Duration.ZERO);
        verdict.tick();
        verdict.conclude(KILLED);
        assertThat(announced).containsExactly(HEARSAY);
    }
}
