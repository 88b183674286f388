package org.jshmem.collectives.rules;

import java.util.List;
import org.jshmem.collectives.algorithms.Tuning;
import org.jshmem.collectives.wire.Shape;
import org.jshmem.mca.Settings;

/** Each collective's plainest algorithm, whatever the team and the size. */
final class Basic implements Policy {
    @Override
    public String name() {
        return "basic";
    }

    @Override
    public int priority(Settings settings) {
        return settings.get(CollSettings.BASIC_PRIORITY);
    }

    @Override
    public boolean suits(Shape shape) {
        return true;
    }

    @Override
    public List<Rule> dynamicRules(Collective collective, Shape shape) {
        return List.of();
    }

    @Override
    public List<Rule> fixedRules(Collective collective, Shape shape) {
        String algorithm = collective.ours().getFirst();
        return List.of(new Rule(0, Long.MAX_VALUE, algorithm, Tuning.NONE, "the basic component"));
    }
}
