package org.jshmem.collectives.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.jshmem.collectives.wire.Shape;
import org.jshmem.mca.Settings;
import org.junit.jupiter.api.Test;

class TrialTest {
    private final Selection selection = Selection.read(Settings.of(Map.of()), 1);
    private final Shape twoOnOneHost = new Shape(new int[2], false);

    @Test
    void forcesOneCollectiveOfOneTeam() {
        Decisions tried = new Trial(Collective.BCAST, "chain").on(() -> selection.decide(twoOnOneHost, false));
        Decisions later = selection.decide(twoOnOneHost, false);

        assertThat(tried.choose(Collective.BCAST, 1 << 20, 8).name).isEqualTo("chain");
        assertThat(tried.choose(Collective.REDUCE, 1 << 20, 8).name).isEqualTo("shared");
        assertThat(later.choose(Collective.BCAST, 1 << 20, 8).name).isEqualTo("shared");
    }
}
