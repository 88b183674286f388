package org.jshmem.collectives.rules;

import java.util.List;
import java.util.Objects;
import org.jshmem.collectives.messaging.HostLayout;
import org.jshmem.mca.errors.Log;
import org.jshmem.mca.text.ValueFormats;
import org.jspecify.annotations.Nullable;

/** Chooses one group's algorithms. All members choose alike. It allocates only when a rule is first used. */
public final class AlgorithmChooser {
    /** The user's rules for a collective, which go by Open MPI's rule size, and the fixed ones, which go by the block. */
    private static final class ChoiceTable {
        final AlgorithmChoice[] dynamic;
        final AlgorithmChoice[] fixed;

        ChoiceTable(AlgorithmChoice[] dynamic, AlgorithmChoice[] fixed) {
            this.dynamic = dynamic;
            this.fixed = fixed;
        }
    }

    private final CollectiveComponent component;
    private final HostLayout hostLayout;
    private final Log log;
    private final @Nullable AlgorithmTrial trial = AlgorithmTrial.current();
    private final @Nullable ChoiceTable[] tables = new ChoiceTable[CollectiveKind.values().length];

    AlgorithmChooser(CollectiveComponent component, HostLayout hostLayout, Log log) {
        this.component = component;
        this.hostLayout = hostLayout;
        this.log = log;
    }

    /** The choice for so many bytes in one PE's buffer or block, of elements so wide. */
    public AlgorithmChoice choose(CollectiveKind collective, long bytes, int width) {
        ChoiceTable table = tables[collective.ordinal()];
        if (table == null) {
            table = newTable(collective);
            tables[collective.ordinal()] = table;
        }
        AlgorithmChoice choice = null;
        if (table.dynamic.length > 0) {
            choice = first(table.dynamic, collective.ruleSize(bytes, width, hostLayout.size()));
        }
        if (choice == null || choice.defers) {
            choice = Objects.requireNonNull(first(table.fixed, bytes));
        }
        if (choice.prepare(collective)) {
            explain(collective, bytes, choice);
        }
        return choice;
    }

    private ChoiceTable newTable(CollectiveKind collective) {
        AlgorithmRule tried = trial == null ? null : trial.rule(collective);
        List<AlgorithmRule> dynamic = tried == null ? component.dynamicRules(collective, hostLayout) : List.of(tried);
        return new ChoiceTable(
                adapt(collective, dynamic), adapt(collective, component.fixedRules(collective, hostLayout)));
    }

    private static @Nullable AlgorithmChoice first(AlgorithmChoice[] choices, long size) {
        for (AlgorithmChoice choice : choices) {
            if (choice.covers(size)) {
                return choice;
            }
        }
        return null;
    }

    private AlgorithmChoice[] adapt(CollectiveKind collective, List<AlgorithmRule> rules) {
        AlgorithmChoice[] choices = new AlgorithmChoice[rules.size()];
        for (int i = 0; i < choices.length; i++) {
            String name = collective.nearest(rules.get(i).algorithm());
            if (name.equals(CollectiveKind.SHARED) && hostLayout.hosts() > 1) {
                name = collective.hasHierarchical() ? CollectiveKind.HIERARCHICAL : CollectiveKind.IGNORE;
                log.say(collective.label() + " on " + hostLayout + ": shared ("
                        + rules.get(i).origin() + ") needs one host");
            }
            choices[i] = new AlgorithmChoice(rules.get(i), name);
        }
        return choices;
    }

    private void explain(CollectiveKind collective, long bytes, AlgorithmChoice choice) {
        if (log.enabled()) {
            long segment = choice.tuning().segmentBytes();
            log.say(collective.label() + (bytes == 0 ? "" : " of " + ValueFormats.bytes(bytes)) + " on " + hostLayout
                    + " uses "
                    + choice.name + (segment == 0 ? "" : " in segments of " + ValueFormats.bytes(segment)) + ", by "
                    + choice.rule.origin());
        }
    }
}
