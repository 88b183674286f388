package org.jshmem.collectives.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.jshmem.collectives.messaging.HostLayout;
import org.jshmem.mca.Settings;
import org.junit.jupiter.api.Test;

class AlgorithmTrialTest {
    private final CollectiveComponents selection = CollectiveComponents.read(Settings.of(Map.of()), 1);
    private final HostLayout twoOnOneHost = new HostLayout(new int[2], false);

    @Test
    void forcesOneCollectiveOfOneTeam() {
        AlgorithmChooser tried =
                new AlgorithmTrial(CollectiveKind.BCAST, "chain").on(() -> selection.decide(twoOnOneHost, false));
        AlgorithmChooser later = selection.decide(twoOnOneHost, false);

        assertThat(tried.choose(CollectiveKind.BCAST, 1 << 20, 8).name).isEqualTo("chain");
        assertThat(tried.choose(CollectiveKind.REDUCE, 1 << 20, 8).name).isEqualTo("shared");
        assertThat(later.choose(CollectiveKind.BCAST, 1 << 20, 8).name).isEqualTo("shared");
    }
}
