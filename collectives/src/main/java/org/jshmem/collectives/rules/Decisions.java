package org.jshmem.collectives.rules;

import java.util.List;
import java.util.Objects;
import org.jshmem.collectives.wire.Shape;
import org.jshmem.mca.Log;
import org.jshmem.mca.Values;
import org.jspecify.annotations.Nullable;

/** Chooses one group's algorithms. All members choose alike. It allocates only when a rule is first used. */
public final class Decisions {
    /** The user's rules for a collective, which go by Open MPI's rule size, and the fixed ones, which go by the block. */
    private static final class Table {
        final Choice[] dynamic;
        final Choice[] fixed;

        Table(Choice[] dynamic, Choice[] fixed) {
            this.dynamic = dynamic;
            this.fixed = fixed;
        }
    }

    private final Policy policy;
    private final Shape shape;
    private final Log log;
    private final @Nullable Trial trial = Trial.current();
    private final @Nullable Table[] tables = new Table[Collective.values().length];

    Decisions(Policy policy, Shape shape, Log log) {
        this.policy = policy;
        this.shape = shape;
        this.log = log;
    }

    /** The choice for so many bytes in one PE's buffer or block, of elements so wide. */
    public Choice choose(Collective collective, long bytes, int width) {
        Table table = tables[collective.ordinal()];
        if (table == null) {
            table = newTable(collective);
            tables[collective.ordinal()] = table;
        }
        Choice choice = null;
        if (table.dynamic.length > 0) {
            choice = first(table.dynamic, collective.ruleSize(bytes, width, shape.size()));
        }
        if (choice == null || choice.defers) {
            choice = Objects.requireNonNull(first(table.fixed, bytes));
        }
        if (choice.prepare(collective)) {
            explain(collective, bytes, choice);
        }
        return choice;
    }

    private Table newTable(Collective collective) {
        Rule tried = trial == null ? null : trial.rule(collective);
        List<Rule> dynamic = tried == null ? policy.dynamicRules(collective, shape) : List.of(tried);
        return new Table(adapt(collective, dynamic), adapt(collective, policy.fixedRules(collective, shape)));
    }

    private static @Nullable Choice first(Choice[] choices, long size) {
        for (Choice choice : choices) {
            if (choice.covers(size)) {
                return choice;
            }
        }
        return null;
    }

    private Choice[] adapt(Collective collective, List<Rule> rules) {
        Choice[] choices = new Choice[rules.size()];
        for (int i = 0; i < choices.length; i++) {
            String name = collective.nearest(rules.get(i).algorithm());
            if (name.equals(Collective.SHARED) && shape.hosts() > 1) {
                name = collective.hasHierarchical() ? Collective.HIERARCHICAL : Collective.IGNORE;
                log.say(collective.label() + " on " + shape + ": shared ("
                        + rules.get(i).origin() + ") needs one host");
            }
            choices[i] = new Choice(rules.get(i), name);
        }
        return choices;
    }

    private void explain(Collective collective, long bytes, Choice choice) {
        if (log.enabled()) {
            long segment = choice.tuning().segmentBytes();
            log.say(collective.label() + (bytes == 0 ? "" : " of " + Values.bytes(bytes)) + " on " + shape + " uses "
                    + choice.name + (segment == 0 ? "" : " in segments of " + Values.bytes(segment)) + ", by "
                    + choice.rule.origin());
        }
    }
}
