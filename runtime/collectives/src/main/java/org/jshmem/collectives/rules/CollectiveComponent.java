package org.jshmem.collectives.rules;

import java.util.List;
import org.jshmem.collectives.messaging.HostLayout;
import org.jshmem.mca.Component;

/** A component for collectives: it says which algorithms a team uses. */
sealed interface CollectiveComponent extends Component permits BasicComponent, TunedComponent {
    /** Whether it has anything to offer such a team. */
    boolean suits(HostLayout hostLayout);

    /** The user's rules, of which the first that fits wins. */
    List<AlgorithmRule> dynamicRules(CollectiveKind collective, HostLayout hostLayout);

    /** The rules where the user has none, likewise. They cover all sizes. */
    List<AlgorithmRule> fixedRules(CollectiveKind collective, HostLayout hostLayout);
}
