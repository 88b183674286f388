package org.jshmem.collectives.rules;

import java.util.List;
import org.jshmem.collectives.algorithms.AlgorithmTuning;
import org.jshmem.collectives.messaging.HostLayout;
import org.jshmem.mca.Settings;

/** Each collective's plainest algorithm, whatever the team and the size. */
final class BasicComponent implements CollectiveComponent {
    @Override
    public String name() {
        return "basic";
    }

    @Override
    public int priority(Settings settings) {
        return settings.get(CollSettings.BASIC_PRIORITY);
    }

    @Override
    public boolean suits(HostLayout hostLayout) {
        return true;
    }

    @Override
    public List<AlgorithmRule> dynamicRules(CollectiveKind collective, HostLayout hostLayout) {
        return List.of();
    }

    @Override
    public List<AlgorithmRule> fixedRules(CollectiveKind collective, HostLayout hostLayout) {
        String algorithm = collective.implementedAlgorithms().getFirst();
        return List.of(new AlgorithmRule(0, Long.MAX_VALUE, algorithm, AlgorithmTuning.NONE, "the basic component"));
    }
}
