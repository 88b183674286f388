package org.jshmem.collectives.rules;

import java.util.List;
import org.jshmem.collectives.wire.Shape;
import org.jshmem.mca.Component;

/** A component for collectives: it says which algorithms a team uses. */
sealed interface Policy extends Component permits Basic, Tuned {
    /** Whether it has anything to offer such a team. */
    boolean suits(Shape shape);

    /** The user's rules, of which the first that fits wins. */
    List<Rule> dynamicRules(Collective collective, Shape shape);

    /** The rules where the user has none, likewise. They cover all sizes. */
    List<Rule> fixedRules(Collective collective, Shape shape);
}
